// A script of its own, so that the first viewer starts while the page's is still being compiled.

import { holdEvents } from "./hold";

const worker = new Worker(new URL(VIEWER_FILE, import.meta.url), { type: "module" });
const release = holdEvents(worker, ["message", "error"]);

window.takeEarlyViewer = () => {
  delete window.takeEarlyViewer;
  // By then its owner is listening.
  queueMicrotask(release);
  return worker;
};
