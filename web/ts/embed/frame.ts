// Runs the demos' jobs in one worker, one at a time, and replaces a worker that hangs or dies.
// A job comes with a port for its answer.

import type { Problem } from "../graph/layout";
import { layOutInWorker } from "../graph/own-worker";
import type { Answer, Job, Request } from "./engine";

/** What this reads of `Reply` in web/src/protocol.rs. */
interface Reply {
  Ready?: object;
  Done?: Answer;
  Declined?: object;
  Panicked?: string;
}

const STARTUP_SECONDS = 60;
const JOB_SECONDS = 20;

let worker: Worker | undefined;
/** The small engine, until a job needs the whole one. */
let script = VIEWER_FILE;
let queue = Promise.resolve();

addEventListener("message", ({ source, data, ports: [port] }: MessageEvent<Request>) => {
  if (source !== parent || !port) return;
  queue = queue.then(async () => {
    port.postMessage(await ("problem" in data ? layOut(data.problem) : perform(data)));
  });
});
parent.postMessage("irpad-ready", "*");

function layOut(problem: Problem): Promise<Answer> {
  return layOutInWorker(problem).then(
    (layout) => ({ layout }),
    () => ({ failure: "The graph could not be laid out." }),
  );
}

async function perform(job: Job): Promise<Answer> {
  try {
    if (!worker) {
      worker = new Worker(new URL(script, import.meta.url), { type: "module" });
      await nextReply(worker, STARTUP_SECONDS);
    }
    worker.postMessage(job);
    const { Done, Declined, Panicked } = await nextReply(worker, JOB_SECONDS);
    if (Done) return Done;
    if (!Declined) throw new Error(Panicked);
    worker.terminate();
    [worker, script] = [undefined, WORKER_FILE];
    return await perform(job);
  } catch (error) {
    worker?.terminate();
    worker = undefined;
    return { failure: `The engine stopped: ${error instanceof Error ? error.message : ""}` };
  }
}

function nextReply(from: Worker, seconds: number): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const fail = (why: string) => {
      reject(new Error(why));
    };
    setTimeout(fail, seconds * 1000, `it gave no answer in ${String(seconds)} seconds`);
    from.onerror = ({ message }: Partial<ErrorEvent>) => {
      fail(message ?? "it could not be loaded");
    };
    from.onmessage = ({ data }: MessageEvent<Reply>) => {
      resolve(data);
    };
  });
}
