// All that the Rust page imports. Its side is web/src/bin/page/host.rs.

import "./divider";
import "./menus";

import { wantAids } from "./editor/aids";

export { Desk } from "./desk";
export { CodeEditor } from "./editor/editor";
export { acceptFiles, download, pickFiles } from "./files";
export { pageRoot, showPage } from "./root";
export * from "./store";

export function spawnWorker(isViewer: boolean): Worker {
  const early = window.takeEarlyViewer?.();
  if (early && isViewer) return early;
  early?.terminate();
  const url = new URL(isViewer ? VIEWER_FILE : WORKER_FILE, import.meta.url);
  return new Worker(url, { type: "module" });
}

/** All that the first result was not to wait for. */
export function finishLoading(): void {
  wantAids();
  // A frame leaves nothing behind.
  if (window !== top || !("serviceWorker" in navigator)) return;
  // It fetches the whole site. Without it the page only fails to open offline.
  navigator.serviceWorker.register("service-worker.js").catch(() => undefined);
}

/** Rejects, and never throws, where there is no clipboard, as on a plain-HTTP host. */
export async function copyToClipboard(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

/** Releases are kept under v/ beside the newest, and each says what it is in version.txt. */
export async function findRelease(version: string): Promise<string | undefined> {
  if (!/^\d[\w.+-]*$/.test(version)) return undefined;
  const here = new URL(".", location.href).href;
  const release = `${here.replace(/v\/\d[^/]*\/$/, "")}v/${version}/`;
  if (release === here) return undefined;
  const said = await (await fetch(`${release}version.txt`)).text();
  return said.trim() === version ? release : undefined;
}

export function click(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.click();
}

export function focus(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}

export function reveal(selector: string): void {
  document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
}

/** A browser stops following the `selected` attribute of an option once the user has chosen it. */
export function syncSelects(): void {
  for (const option of document.querySelectorAll<HTMLOptionElement>("option[selected]")) {
    option.selected ||= true;
  }
}
