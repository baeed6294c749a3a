// Keeps drafts and logs in IndexedDB. An entry of the tab's history holds only a draft's key.
// Its side in Rust is web/src/bin/page/store.rs.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

interface Summary {
  key: string;
  time: number;
  /** Examples and the steps of a log have none. They are kept only for Back and reloads. */
  label?: string;
  /** The key of the log that it is, or that it is a step of. */
  log?: string;
}

interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  /** A `Draft` of web/src/draft.rs, or the files of a log. */
  contents: { key: string; value: object };
}

const MAX_UNLISTED = 100;
const MAX_LOGS = 10;
const MAX_LOG_BYTES = 256 << 20;
const UNCONFIRMED = "irpad-unconfirmed-draft";

/** In a frame the history is the host page's, and nothing is left behind. */
const isFramed = window !== top;
/** What this tab has written or read, so that Back works even where nothing can be stored. */
const seen = new Map<string, object>();
/** The time of the stored version that each of those was made from. */
const bases = new Map<string, number>();
let database: Promise<IDBPDatabase<Schema>> | undefined;
let currentKey: string | undefined;
let unconfirmed: [Summary, object] | undefined;
let reportFailure: () => void = () => undefined;

export function onStoreFailure(listener: () => void): void {
  reportFailure = listener;
}

export function enterEntry(): Promise<object | null | undefined> | undefined {
  const state = (isFramed || location.hash !== "" ? null : history.state) as {
    key?: string;
  } | null;
  const key = (currentKey = state?.key);
  if (key !== undefined) return load(key).then((draft) => (key === currentKey ? draft : null));
  if (state === null) return undefined;
  // Release 0.1.0 kept the draft itself in the entry.
  claimEntry();
  saveDraft(state, "A draft");
  return Promise.resolve(state);
}

export function claimEntry(): void {
  if (location.hash !== "") writeEntry("pushState", currentKey ?? newKey());
  else if (currentKey === undefined) writeEntry("replaceState", newKey());
}

export function pushEntry(key = newKey()): void {
  writeEntry("pushState", key);
}

export function saveDraft(draft: object, label?: string, log?: string): void {
  if (currentKey === undefined) return;
  const written: [Summary, object] = [{ key: currentKey, time: Date.now(), label, log }, draft];
  unconfirmed = written;
  void save(...written).then(() => {
    if (unconfirmed === written) unconfirmed = undefined;
  });
}

export function saveLog(files: File[]): string {
  const key = newKey();
  const label = files.length === 1 ? files[0]?.name : `${String(files.length)} files`;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (isFramed || size > MAX_LOG_BYTES) seen.set(key, files);
  else void save({ key, time: Date.now(), label, log: key }, files);
  return key;
}

export const loadLog = load;

export async function listRecent() {
  const listed = (await summaries()).filter(({ label }) => label !== undefined);
  return listed.map(({ key, label, time, log }) => ({
    key,
    label,
    when: new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
    isLog: log === key,
  }));
}

/** The steps of a log go with it, unless the user has worked on them. */
export async function deleteRecent(key: string) {
  const steps = (await summaries()).filter((it) => it.log === key && it.label === undefined);
  await remove([key, ...steps.map((it) => it.key)]);
  return listRecent();
}

function writeEntry(how: "pushState" | "replaceState", key: string): void {
  if (isFramed) return;
  currentKey = key;
  history[how]({ key }, "", location.pathname + location.search);
}

function newKey(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join();
}

async function connect(): Promise<IDBPDatabase<Schema>> {
  return (database ??= openDB<Schema>("irpad", 1, {
    upgrade(created) {
      created.createObjectStore("summaries", { keyPath: "key" });
      created.createObjectStore("contents");
    },
  }));
}

async function summaries(): Promise<Summary[]> {
  const all = await connect().then(
    (it) => it.getAll("summaries"),
    () => [],
  );
  return all.sort((a, b) => b.time - a.time);
}

async function load(key: string): Promise<object | undefined> {
  if (seen.has(key)) return seen.get(key);
  try {
    const reading = (await connect()).transaction(["summaries", "contents"]);
    const [summary, contents] = await Promise.all([
      reading.objectStore("summaries").get(key),
      reading.objectStore("contents").get(key),
    ]);
    if (summary) bases.set(key, summary.time);
    return contents;
  } catch {
    return undefined;
  }
}

async function save(summary: Summary, contents: object): Promise<void> {
  let { key } = summary;
  seen.set(key, contents);
  try {
    const writing = (await connect()).transaction(["summaries", "contents"], "readwrite");
    const stored = await writing.objectStore("summaries").get(key);
    // Another tab has changed this draft, so this one goes on with a copy.
    if (stored && stored.time !== (bases.get(key) ?? stored.time)) {
      const isCurrent = key === currentKey && location.hash === "";
      seen.set((key = newKey()), contents);
      if (isCurrent) writeEntry("replaceState", key);
    }
    bases.set(key, summary.time);
    await Promise.all([
      writing.objectStore("summaries").put({ ...summary, key }),
      writing.objectStore("contents").put(contents, key),
      writing.done,
    ]);
    if (!stored) await prune();
  } catch {
    if (summary.label !== undefined) reportFailure();
  }
}

/** The user's own drafts stay until they are deleted. */
async function prune(): Promise<void> {
  const all = await summaries();
  const unlisted = all.filter(({ label }) => label === undefined).slice(MAX_UNLISTED);
  const logs = all.filter(({ key, log }) => key === log).slice(MAX_LOGS);
  await remove([...unlisted, ...logs].map(({ key }) => key));
}

async function remove(keys: string[]): Promise<void> {
  const writing = (await connect()).transaction(["summaries", "contents"], "readwrite");
  for (const key of keys) {
    seen.delete(key);
    void writing.objectStore("summaries").delete(key);
    void writing.objectStore("contents").delete(key);
  }
  await writing.done;
}

/** A browser may drop a write that is under way when the page goes, so the next load repeats it. */
function carryOver(act: (storage: Storage) => void): void {
  try {
    if (!isFramed) act(sessionStorage);
  } catch {
    // The draft is too large for this, or storage is switched off.
  }
}

addEventListener("pagehide", () => {
  carryOver((storage) => {
    if (unconfirmed) storage.setItem(UNCONFIRMED, JSON.stringify(unconfirmed));
  });
});

carryOver((storage) => {
  const kept = storage.getItem(UNCONFIRMED);
  storage.removeItem(UNCONFIRMED);
  if (kept !== null) void save(...(JSON.parse(kept) as [Summary, object]));
});
