import start from "irpad:trunk/page.js";
import wasm from "irpad:trunk/page_bg.wasm";

addEventListener("DOMContentLoaded", () => {
  start({ module_or_path: new URL(wasm, import.meta.url) }).catch((error: unknown) => {
    document.body.textContent = `irpad could not start (${String(error)}). Try reloading the page.`;
  });
});
