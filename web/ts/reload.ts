// A reload may restore the history entry as it was when the reload began, without what the page
// wrote while it was leaving. So the last draft also waits here, for that one load.

const KEY = "irpad-draft-before-reload";

export function keepForReload(draft: unknown): void {
  try {
    sessionStorage.removeItem(KEY);
    if (draft !== undefined) sessionStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    // It is too large, or storage is switched off. The history entry has to do.
  }
}

export function takeKeptForReload(): unknown {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  try {
    const kept = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    return kept !== null && load?.type === "reload" ? JSON.parse(kept) : undefined;
  } catch {
    return undefined;
  }
}
