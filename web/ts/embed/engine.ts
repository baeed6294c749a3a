// The demos' way to the one worker that they share. A worker must come from its page's origin, so
// it lives in a hidden frame of irpad's own, whose script is frame.ts.

import type { Sheet } from "../editor/sheet";

/** What a demo reads of `Diagnostic` in core/engine/src/report.rs. */
export interface Diagnostic {
  severity: "error" | "warning" | "remark";
  message: string;
  subject: string;
  location?: { start: number; end: number; line: number; column: number };
  help?: string;
  finding?: object;
}

interface Outcome {
  report: { diagnostics: Diagnostic[] };
  listings: { title: string; lines: { depth: number; text: string }[] }[];
}

type Picture = { kind: "code"; sheet: Sheet } | { kind: "note"; text: string };

/** What a demo reads of `Answer` in web/src/protocol.rs, or why there is none. */
export interface Answer {
  Shown?: [Outcome, { picture: Picture } | undefined];
  Made?: { Ok?: { Text: string } };
  failure?: string;
}

export interface Job {
  task: "Show" | { Chore: "Link" };
  draft: { source: string; pipeline: string; view: { tab: "Code" | "Diff" } };
}

const STARTUP_MILLISECONDS = 60_000;

let frame: Promise<Window> | undefined;

export async function ask(site: URL, job: Job): Promise<Answer> {
  try {
    const engine = await (frame ??= openFrame(site));
    const { port1, port2 } = new MessageChannel();
    engine.postMessage(job, site.origin, [port2]);
    return await new Promise((resolve) => {
      port1.onmessage = ({ data }: MessageEvent<Answer>) => {
        resolve(data);
      };
    });
  } catch {
    frame = undefined;
    return { failure: "The engine could not be loaded." };
  }
}

function openFrame(site: URL): Promise<Window> {
  const element = Object.assign(document.createElement("iframe"), {
    src: new URL(ENGINE_PAGE, site).href,
  });
  element.style.setProperty("display", "none", "important");
  return new Promise((resolve, reject) => {
    setTimeout(reject, STARTUP_MILLISECONDS);
    addEventListener("message", ({ source }) => {
      if (element.contentWindow && source === element.contentWindow) resolve(element.contentWindow);
    });
    document.body.append(element);
  });
}
