import start from "irpad:trunk/page.js";
import wasm from "irpad:trunk/page_bg.wasm";

import { carryStateOverReloads } from "./reload";

carryStateOverReloads();
start({ module_or_path: new URL(wasm, import.meta.url) }).catch((error: unknown) => {
  document.body.textContent = `irpad could not start (${String(error)}). Try reloading the page.`;
});

// Once the page is up, so that filling the cache does not slow it down. A frame leaves nothing behind.
addEventListener("load", () => {
  if (window !== top || !("serviceWorker" in navigator)) return;
  // Without it the page only fails to open offline.
  navigator.serviceWorker.register("service-worker.js").catch(() => undefined);
});
