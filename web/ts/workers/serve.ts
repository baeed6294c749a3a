import { holdEvents } from "./hold";

/** Loads a worker's wasm, and has it take jobs. */
export function startServing(
  start: (options: { module_or_path: URL }) => Promise<unknown>,
  serve: () => void,
  wasm: string,
): void {
  const releaseJobs = holdEvents(self, ["message"]);
  // The page hears of a worker's errors, but not of its rejected promises.
  start({ module_or_path: new URL(wasm, import.meta.url) })
    .then(serve)
    .then(releaseJobs)
    .catch((error: unknown) => {
      reportError(error);
    });
}
