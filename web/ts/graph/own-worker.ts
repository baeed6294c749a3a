// Lays graphs out in a worker of this origin.

import type { Layout, Problem } from "./layout";

let worker: Worker | undefined;
let abandon: (() => void) | undefined;

/** Rejects if it fails, or if a later graph makes this one unwanted. */
export function layOutInWorker(problem: Problem): Promise<Layout> {
  abandon?.();
  const own = (worker ??= new Worker(new URL(LAYOUT_FILE, import.meta.url), { type: "module" }));
  return new Promise((resolve, reject) => {
    own.onerror = abandon = () => {
      own.terminate();
      [worker, abandon] = [undefined, undefined];
      reject(new Error("the graph could not be laid out"));
    };
    own.onmessage = ({ data }: MessageEvent<Layout>) => {
      abandon = undefined;
      resolve(data);
    };
    own.postMessage(problem);
  });
}
