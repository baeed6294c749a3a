// Keeps one whole deploy for use offline.
//
// All but the pages and embed.js have a content hash, so those can only ever load their own deploy.
// They come from the network where that answers. A deploy is cached whole or not at all, and the
// one before it stays until no page uses it any more.

/** The little that this needs of a service worker's types, which clash with those of the DOM. */
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const folder = new URL(".", location.href).href;
/** Other releases are served from folders below this one, and have caches of their own. */
const prefix = `irpad ${folder} `;
const cacheName = prefix + DEPLOY;
/** A host that has not answered by then is taken to be gone. */
const PATIENCE_MS = 3000;

function on(type: string, listener: (event: WorkerEvent) => void): void {
  addEventListener(type, listener as EventListener);
}

on("install", (event) => {
  // The hashes refuse an index that is older or newer than this script.
  const requests = Object.entries(OFFLINE_FILES).map(
    ([name, integrity]) =>
      new Request(name, { integrity, cache: hasHash(name) ? "default" : "reload" }),
  );
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

on("activate", (event) => {
  const isOld = (name: string) => name.startsWith(prefix) && name !== cacheName;
  const remove = (names: string[]) =>
    Promise.all(names.filter(isOld).map((it) => caches.delete(it)));
  event.waitUntil(caches.keys().then(remove));
});

on("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/s, "");
  if (request.method !== "GET") return;
  const name = url.slice(folder.length).replace(/^(index\.html)?$/, "./");
  if (!url.startsWith(folder)) return;
  if (hasHash(name)) {
    event.respondWith(
      caches.match(url, { ignoreVary: true }).then((kept) => kept ?? fetch(request)),
    );
  } else if (Object.hasOwn(OFFLINE_FILES, name)) event.respondWith(newest(name, request));
});

function hasHash(name: string): boolean {
  return /-[0-9A-Z]{8}\.\w+$/.test(name);
}

async function newest(name: string, request: Request): Promise<Response> {
  const kept = await caches.match(name, { cacheName, ignoreVary: true });
  if (!kept) return fetch(request);
  const patience = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fetching = fetch(name, { cache: "no-cache" }).catch(() => undefined);
  const fresh = await Promise.race([fetching, patience]);
  return fresh?.ok && !fresh.redirected ? fresh : kept;
}

export {};
