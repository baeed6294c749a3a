import start, { serve } from "irpad:trunk/worker.js";
import wasm from "irpad:trunk/worker_bg.wasm";

// The page hears of a worker's errors, but not of its rejected promises.
start({ module_or_path: new URL(wasm, import.meta.url) })
  .then(serve)
  .catch((error: unknown) => {
    reportError(error);
  });
