// Keeps one whole deploy for use offline.
//
// Every file but the index has a content hash, so an index can only ever load its own deploy. The
// index comes from the network where there is one. A deploy is cached whole or not at all, and the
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

function on(type: string, listener: (event: WorkerEvent) => void): void {
  addEventListener(type, listener as EventListener);
}

on("install", (event) => {
  // The hashes refuse an index that is older or newer than this script.
  const requests = Object.entries(OFFLINE_FILES).map(
    ([name, integrity]) =>
      new Request(name, { integrity, cache: name === "./" ? "reload" : "default" }),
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
  if (url === folder || url === `${folder}index.html`) event.respondWith(index(request));
  else if (url.startsWith(folder) && /-[0-9A-Z]{8}\.\w+$/.test(url)) {
    event.respondWith(
      caches.match(url, { ignoreVary: true }).then((kept) => kept ?? fetch(request)),
    );
  }
});

async function index(request: Request): Promise<Response> {
  const kept = await caches.match(folder, { cacheName, ignoreVary: true });
  if (!kept) return fetch(request);
  const fresh = await fetch(folder, { cache: "no-cache" }).catch(() => undefined);
  return fresh?.ok && !fresh.redirected ? fresh : kept;
}

export {};
