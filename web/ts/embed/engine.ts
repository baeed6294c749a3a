// The demos' way to the one worker that they share. A worker must come from its page's origin, so
// it lives in a hidden frame of irpad's own, whose script is frame.ts.

import type { Remark } from "../editor/remarks";
import type { Sheet } from "../editor/sheet";
import type { Graph, Layout, Problem } from "../graph/layout";

/** What a demo reads of `Diagnostic` in core/engine/src/report.rs. */
export interface Diagnostic {
  severity: "error" | "warning" | "remark";
  message: string;
  subject: string;
  location?: { start: number; end: number; line: number; column: number };
  help?: string;
  finding?: object;
}

export interface Outcome {
  report: { diagnostics: Diagnostic[]; steps: { text: string; changed: boolean }[] };
  items?: { isOn: boolean }[];
  listings: { title: string; lines: { depth: number; text: string }[] }[];
}

/** `Account` of web/src/account.rs. */
export interface Account {
  ending: string;
  printed: string;
  buffers: { name: string; contents: string }[];
  remarks: Remark[];
}

export type Picture =
  { kind: "code"; sheet: Sheet } | { kind: "graph"; graph: Graph } | { kind: "note"; text: string };

/** What a demo reads of `Answer` in web/src/protocol.rs, a graph's layout, or why there is none. */
export interface Answer {
  Shown?: [Outcome, { picture: Picture } | undefined];
  Made?: { Ok?: { Text: string } };
  Ran?: Account[];
  layout?: Layout;
  failure?: string;
}

/** `Job` of web/src/protocol.rs. */
export interface Job {
  task: "Show" | "Run" | { Chore: "Link" | "Verdict" };
  draft: {
    source: string;
    later?: string;
    pipeline: string;
    view: {
      tab: "Code" | "Diff" | "Graph" | "Run";
      place: "Result" | { Step: number };
      shows_points_to: boolean;
      filter: { function?: string };
      trial: { function?: string; arguments: string[]; global_size: string };
    };
  };
}

export type Request = Job | { problem: Problem };

/** The frame has only a script of 2 kB to fetch. */
const STARTUP_MILLISECONDS = 20_000;
/** How long after its load event a frame may take to be heard from. */
const GREETING_MILLISECONDS = 1000;

let frame: { element: HTMLIFrameElement; ready: Promise<Window> } | undefined;

export async function ask(site: URL, request: Request): Promise<Answer> {
  // A host that swaps its pages may have removed it.
  const own = frame?.element.isConnected ? frame : (frame = openFrame(site));
  try {
    const engine = await own.ready;
    const { port1, port2 } = new MessageChannel();
    engine.postMessage(request, site.origin, [port2]);
    return await new Promise((resolve) => {
      port1.onmessage = ({ data }: MessageEvent<Answer>) => {
        resolve(data);
      };
    });
  } catch {
    own.element.remove();
    return { failure: "The engine could not be loaded." };
  }
}

function openFrame(site: URL) {
  const element = Object.assign(document.createElement("iframe"), {
    src: new URL(ENGINE_PAGE, site).href,
  });
  element.style.setProperty("display", "none", "important");
  const ready = new Promise<Window>((resolve, reject) => {
    setTimeout(reject, STARTUP_MILLISECONDS);
    element.onload = () => setTimeout(reject, GREETING_MILLISECONDS);
    addEventListener("message", ({ source }) => {
      if (element.contentWindow && source === element.contentWindow) resolve(element.contentWindow);
    });
  });
  // Outside the body, which a host may replace.
  document.documentElement.append(element);
  return { element, ready };
}
