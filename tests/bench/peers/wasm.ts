// The npm package in Chromium against native opt.

import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { serve } from "../../browser/site";
import { inNewBrowser } from "./chromium";
import type { Job } from "./inputs";
import { optMilliseconds } from "./native";
import { CACHE, median, ms, ROOT, type Row, times } from "./tools";

const BROWSERS = 5;
const RUNS = 4;

/** From a string to a string. The first run also pays for compiling the engine. */
const PAGE = `<!doctype html><script type="module">
  import { run } from "./index.js";
  window.measure = async (pipeline) => {
    const source = await (await fetch("input.ll")).text();
    await run("");
    const milliseconds = [];
    while (milliseconds.length < ${String(RUNS)}) {
      const start = performance.now();
      const { value } = await run(source, { pipeline });
      milliseconds.push(performance.now() - start);
      if (!value.output.includes("define")) throw new Error("no output");
    }
    return milliseconds;
  };
</script>`;

export async function wasmRows(job: Job): Promise<Row[]> {
  const folder = join(CACHE, "package");
  await cp(join(ROOT, "target/npm"), folder, { recursive: true });
  await writeFile(join(folder, "index.html"), PAGE);
  await writeFile(join(folder, "input.ll"), await readFile(job.path));
  const host = await serve(folder);
  const samples = await inNewBrowser(BROWSERS, async (page) => {
    await page.goto(host.url);
    return page.evaluate<number[]>(`measure("${job.pipeline}")`);
  }).finally(host.stop);
  const peer = optMilliseconds(job);
  const row = (which: string, ours: number): Row => ({
    work: `wasm, ${job.name}, ${which}`,
    ours: `${ms(ours)} (${times(peer / ours)})`,
    peer: `native opt: ${ms(peer)}`,
    target: "as fast",
    holds: ours <= peer,
  });
  return [
    row("first run", median(samples.flatMap((runs) => runs.slice(0, 1)))),
    row("later runs", median(samples.flatMap((runs) => runs.slice(1)))),
  ];
}
