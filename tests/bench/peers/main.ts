// Measures irpad beside its peers, and prints the table of docs/reference/performance.md. It fails
// if a target is missed. Usage: main.ts IRPAD [native|wasm|typing|loading]...

import { mkdirSync } from "node:fs";
import { resolve } from "node:path";

import { editedJob, largeJobs } from "./inputs";
import { loadingRows } from "./loading";
import { nativeRows } from "./native";
import { CACHE, type Row } from "./tools";
import { typingRows } from "./typing";
import { wasmRows } from "./wasm";

const [irpad = "", ...chosen] = process.argv.slice(2);

const parts: Record<string, () => Row[] | Promise<Row[]>> = {
  native: () => nativeRows(resolve(irpad), largeJobs()),
  async wasm() {
    const rows = [];
    for (const job of largeJobs()) rows.push(...(await wasmRows(job)));
    return rows;
  },
  typing: () => typingRows(editedJob()),
  loading: loadingRows,
};

mkdirSync(CACHE, { recursive: true });
console.log("| work | irpad | peer |\n|---|---|---|");
for (const [name, measure] of Object.entries(parts)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  for (const { work, ours, peer, target, holds } of await measure()) {
    console.log(`| ${work} | ${ours} | ${peer} |`);
    if (holds) continue;
    console.error(`${work}: the target is ${target}`);
    process.exitCode = 1;
  }
}
