// All that the Rust page imports. Its side is web/src/bin/page/host.rs.

export { CodeEditor } from "./editor";

export function spawnWorker(): Worker {
  return new Worker(new URL(WORKER_FILE, import.meta.url), { type: "module" });
}

/** Rejects, and never throws, where there is no clipboard, as on a plain-HTTP host. */
export async function copyToClipboard(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}
