// A first visit, against LLVM built for wasm.

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { DIST, serve } from "../../browser/site";
import { BUDGETS, gzippedSize, weightOf, weightOfFirstResult } from "../../browser/weight";
import { inNewBrowser } from "./chromium";
import { CACHE, mb, median, ms, output, type Row, times } from "./tools";

const RUNS = 7;
const SPEED_UP = 5;
const PEER = "@yowasp/clang";
const PEER_VERSION = "22.0.0-git20695-13";

/** Says that it has a result in the way that irpad's page does. */
const PEER_PAGE = `<!doctype html><main aria-busy="true"></main><script type="module">
  import { runClang } from "./bundle.js";
  const command = ["clang", "-S", "-emit-llvm", "f.c"];
  const files = await runClang(command, { "f.c": "int f(int x) { return x * 4; }" });
  Object.assign(document.querySelector("main"), { textContent: files["f.ll"], ariaBusy: "false" });
</script>`;

/** The clock of a page starts with its navigation. */
const STOPWATCH = `window.painted = new Promise((resolve) => {
  new MutationObserver(() => {
    if (document.querySelector("main")?.ariaBusy !== "false") return;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(performance.now());
    requestAnimationFrame(() => port2.postMessage(null));
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
});`;

async function peerFolder(): Promise<string> {
  const folder = join(CACHE, "node_modules", PEER, "gen");
  const install = ["npm", "install", "--ignore-scripts", "--prefix", CACHE];
  if (!existsSync(folder)) output([...install, `${PEER}@${PEER_VERSION}`]);
  await writeFile(join(folder, "index.html"), PEER_PAGE);
  return folder;
}

async function firstVisit(page: Page, folder: string) {
  const host = await serve(folder);
  await page.addInitScript(STOPWATCH);
  await page.goto(host.url, { waitUntil: "commit" });
  return { milliseconds: await page.evaluate<number>("painted").finally(host.stop), host };
}

export async function loadingRows(): Promise<Row[]> {
  const folder = await peerFolder();
  const visits = (site: string) => inNewBrowser(RUNS, (page) => firstVisit(page, site));
  const [ourVisits, peerVisits] = [await visits(DIST), await visits(folder)];
  const ours = median(ourVisits.map((visit) => visit.milliseconds));
  const peer = median(peerVisits.map((visit) => visit.milliseconds));
  const [weight = NaN] = await inNewBrowser(1, weightOfFirstResult);
  const peerWeight = peerVisits[0] ? await weightOf(peerVisits[0].host, folder) : NaN;
  const script = await gzippedSize(join(DIST, "embed.js"));
  return [
    {
      work: "fetched before the first result, gzipped",
      ours: mb(weight, 2),
      peer: `\`${PEER}\`: ${mb(peerWeight)}`,
      target: `at most ${mb(BUDGETS.firstResult, 1)}`,
      holds: weight <= BUDGETS.firstResult,
    },
    {
      work: "the embed's script, gzipped",
      ours: `${(script / 1000).toFixed(1)} kB`,
      peer: "",
      target: `at most ${String(BUDGETS.embedScript / 1000)} kB`,
      holds: script <= BUDGETS.embedScript,
    },
    {
      work: "navigation to first result",
      ours: `${ms(ours)} (${times(peer / ours)})`,
      peer: `\`${PEER}\`: ${ms(peer)}`,
      target: `${String(SPEED_UP)}x sooner`,
      holds: peer / ours >= SPEED_UP,
    },
  ];
}
