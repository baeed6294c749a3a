// From a keystroke to its painted result, against one run of native opt.

import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";

import type { Page } from "@playwright/test";

import { Playground } from "../../browser/playground";
import { DIST, serve } from "../../browser/site";
import { inNewBrowser } from "./chromium";
import type { Job } from "./inputs";
import { optMilliseconds } from "./native";
import { median, ms, percentile, type Row, times } from "./tools";

const KEYSTROKES = 100;
/** Slow typing, quick typing, and pauses in which the checker gets going. */
const PAUSES_MS = [150, 80, 150, 300, 80, 700];
const MAX_RATIO = 2;

/** A frame has been painted by the time that a message sent from its start arrives. */
const STOPWATCH = `{
  const main = document.querySelector("main");
  window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((it) => it.duration)))
    .observe({ type: "longtask" });
  addEventListener("keydown", ({ timeStamp }) => {
    window.painted = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (main.ariaBusy !== "false") return;
        observer.disconnect();
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - timeStamp);
        requestAnimationFrame(() => port2.postMessage(null));
      });
      observer.observe(main, { attributeFilter: ["aria-busy"] });
    });
  }, { capture: true });
}`;

async function type(page: Page, site: string, { path, pipeline }: Job) {
  const irpad = new Playground(page, site);
  await irpad.open();
  await irpad.run(`@edited = global i32 1\n${await readFile(path, "utf8")}`, pipeline);
  await irpad.input.press("ControlOrMeta+Home");
  await irpad.input.press("End");
  await page.evaluate(STOPWATCH);
  const delays = [];
  for (let count = 0; count < KEYSTROKES; count++) {
    await setTimeout(PAUSES_MS[count % PAUSES_MS.length]);
    await page.keyboard.press(count % 2 === 0 ? "7" : "Backspace");
    delays.push(await page.evaluate<number>("painted"));
    const constant = count % 2 === 0 ? "17" : "1";
    await irpad.output.getByText(`@edited = global i32 ${constant}`, { exact: true }).waitFor();
  }
  return { delays, longTasks: await page.evaluate<number[]>("longTasks") };
}

export async function typingRows(job: Job): Promise<Row[]> {
  const host = await serve(DIST);
  const runs = await inNewBrowser(1, (page) => type(page, host.url, job)).finally(host.stop);
  const delays = runs.flatMap((run) => run.delays);
  const longTasks = runs.flatMap((run) => run.longTasks);
  const [ours, peer] = [median(delays), optMilliseconds(job)];
  return [
    {
      work: "an edit to painted output",
      ours: `${ms(ours)} (${times(ours / peer)} as long); 95th percentile ${ms(percentile(delays, 0.95))}`,
      peer: `native opt: ${ms(peer)}`,
      target: `median within ${times(MAX_RATIO)}`,
      holds: ours <= MAX_RATIO * peer,
    },
    {
      work: "main-thread tasks over 50 ms, meanwhile",
      ours: longTasks.map(ms).join(", ") || "none",
      peer: "",
      target: "none",
      holds: longTasks.length === 0,
    },
  ];
}
