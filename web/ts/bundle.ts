// Trunk's post-build hook. It bundles the TypeScript, the styles and Trunk's wasm, and gives each
// file a content hash, so that a browser can never mix the files of two deploys.

import { readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";

import { build, type BuildOptions } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR;
if (site === undefined) throw new Error("Trunk runs this script: use ./dev build");

const trunkOutputs = ["page.js", "page_bg.wasm", "worker.js", "worker_bg.wasm"];

const options = {
  outdir: site,
  entryNames: "[name]-[hash]",
  assetNames: "[name]-[hash]",
  loader: { ".wasm": "file", ".svg": "copy" },
  alias: { "irpad:host": "./web/ts/host.ts", "irpad:trunk": site },
  format: "esm",
  target: "es2022",
  bundle: true,
  minify: true,
  metafile: true,
} satisfies BuildOptions;

/** Bundles `entry`, and returns a way to get the name of its output with a given extension. */
async function bundle(entry: string, define: Record<string, string> = {}) {
  const { metafile } = await build({ ...options, entryPoints: [entry], define });
  return (extension: string) => {
    const output = Object.keys(metafile.outputs).find((path) => path.endsWith(extension));
    if (output === undefined) throw new Error(`${entry} gave no ${extension} file`);
    return basename(output);
  };
}

const icon = await bundle("www/icon.svg");
const styles = await bundle("www/styles/main.css");
const worker = await bundle("web/ts/worker.ts");
const layout = await bundle("web/ts/graph/layout-worker.ts");
const page = await bundle("web/ts/page.ts", {
  WORKER_FILE: JSON.stringify(worker(".js")),
  LAYOUT_FILE: JSON.stringify(layout(".js")),
});

const tags = [
  `<link rel="icon" href="${icon(".svg")}">`,
  `<link rel="stylesheet" href="${styles(".css")}">`,
  `<link rel="preload" href="${page(".wasm")}" as="fetch" crossorigin>`,
  `<script type="module" src="${page(".js")}"></script>`,
];
const index = join(site, "index.html");
// With its own loader switched off, Trunk leaves the page's directive in the HTML.
const html = (await readFile(index, "utf8")).replace(/<link data-trunk[^>]*>/, "");
await writeFile(index, html.replace("</head>", `${tags.join("\n")}\n</head>`));
await Promise.all(trunkOutputs.map((name) => rm(join(site, name))));
