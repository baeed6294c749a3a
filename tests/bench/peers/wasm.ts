// The npm package in Chromium against native opt.

import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { serve } from "../../browser/site";
import { inNewBrowser } from "./chromium";
import type { Job } from "./inputs";
import { optMilliseconds } from "./native";
import { CACHE, median, ms, ROOT, type Row, times } from "./tools";

const RUNS = 5;

/** From a string to a string, in an engine that has been loaded but has done no work yet. */
const PAGE = `<!doctype html><script type="module">
  import { run } from "./index.js";
  window.measure = async (pipeline) => {
    const source = await (await fetch("input.ll")).text();
    await run("");
    const start = performance.now();
    const { value } = await run(source, { pipeline });
    const milliseconds = performance.now() - start;
    if (!value.output.includes("define")) throw new Error("no output");
    return milliseconds;
  };
</script>`;

export async function wasmRow(job: Job): Promise<Row> {
  const folder = join(CACHE, "package");
  await cp(join(ROOT, "target/npm"), folder, { recursive: true });
  await writeFile(join(folder, "index.html"), PAGE);
  await writeFile(join(folder, "input.ll"), await readFile(job.path));
  const host = await serve(folder);
  const samples = await inNewBrowser(RUNS, async (page) => {
    await page.goto(host.url);
    return page.evaluate<number>(`measure("${job.pipeline}")`);
  }).finally(host.stop);
  const [ours, peer] = [median(samples), optMilliseconds(job)];
  return {
    work: `wasm, ${job.name}`,
    ours: `${ms(ours)} (${times(peer / ours)})`,
    peer: `native opt: ${ms(peer)}`,
    target: "as fast",
    holds: ours <= peer,
  };
}
