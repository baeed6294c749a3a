// A reload may restore the history entry as it was when the reload began, without the draft that the
// page saved while it was leaving. So the entry's last state also waits here, for that one load.

const KEY = "irpad-state-before-reload";

/** To be called before the page reads its history. */
export function carryStateOverReloads(): void {
  // A frame writes no history, and may share its host's storage.
  if (window !== top) return;
  withStorage(restore);
  addEventListener("pagehide", () => {
    withStorage((storage) => {
      storage.removeItem(KEY);
      if (history.state !== null) storage.setItem(KEY, JSON.stringify(history.state));
    });
  });
}

function restore(storage: Storage): void {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const kept = storage.getItem(KEY);
  storage.removeItem(KEY);
  if (kept === null || load?.type !== "reload") return;
  // A link that had just been edited stays one step back.
  const write = location.hash === "" ? "replaceState" : "pushState";
  history[write](JSON.parse(kept), "", location.pathname + location.search);
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(sessionStorage);
  } catch {
    // The draft is too large, or storage is switched off. The history entry has to do.
  }
}
