// Trunk's post-build hook. From the three wasm files it makes the page, the demos' script, the pass
// reference, the service worker, the npm package and the manual.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { bundle, bundledText, site } from "./bundle";
import { buildPackage, pack } from "./package";
import { reference } from "./reference";

const trunkOutputs = ["page", "viewer", "worker"].flatMap((it) => [`${it}.js`, `${it}_bg.wasm`]);
const version = /^version = "(.*)"/m.exec(await readFile("Cargo.toml", "utf8"))?.[1] ?? "";

const icon = (await bundle("www/icon.svg"))(".svg");
const viewer = await bundle("web/ts/workers/viewer.ts");
const worker = await bundle("web/ts/workers/worker.ts");
const layout = await bundle("web/ts/graph/layout-worker.ts");
const workers = {
  VIEWER_FILE: viewer(".js"),
  WORKER_FILE: worker(".js"),
  LAYOUT_FILE: layout(".js"),
};
await buildPage();
const demoFiles = await buildDemos();
const engine = await buildPackage(version, worker(".wasm"), demoFiles);
await Promise.all(trunkOutputs.map((name) => rm(join(site, name))));
const styles = (await bundle("www/styles/reference.css"))(".css");
await writeFile(join(site, "passes.html"), reference(await engine.passes(), icon, styles));
await buildServiceWorker();
await writeFile(join(site, "version.txt"), `${version}\n`);
// These take longer than all the rest, and the page of `./dev serve` has no use for them.
if (process.env.TRUNK_PROFILE === "release") {
  await pack();
  execFileSync("mdbook", ["build", "docs", "--dest-dir", join(site, "manual")]);
}

async function buildPage() {
  const styles = await bundle("www/styles/main.css");
  const early = await bundle("web/ts/workers/early.ts", workers);
  const page = await bundle("web/ts/page.ts", workers, { splitting: true });
  const tags = [
    `<link rel="icon" href="${icon}">`,
    `<link rel="stylesheet" href="${styles(".css")}">`,
    `<link rel="preload" href="${page(".wasm")}" as="fetch" crossorigin>`,
    ...page.chunks.map((chunk) => `<link rel="modulepreload" href="${chunk}">`),
    `<script type="module" src="${early(".js")}"></script>`,
    `<script type="module" src="${page(".js")}"></script>`,
  ];
  const index = join(site, "index.html");
  // With its own loader switched off, Trunk leaves the page's directive in the HTML.
  const html = (await readFile(index, "utf8")).replace(/<link data-trunk[^>]*>/, "");
  await writeFile(index, html.replace("</head>", `${tags.join("\n")}\n</head>`));
}

/** It keeps all that has been built so far, which is the page and the pass reference. */
async function buildServiceWorker() {
  const OFFLINE_FILES: Record<string, string> = {};
  for (const name of (await readdir(site)).sort()) {
    const hash = createHash("sha256").update(await readFile(join(site, name)));
    OFFLINE_FILES[name === "index.html" ? "./" : name] = `sha256-${hash.digest("base64")}`;
  }
  const constants = { OFFLINE_FILES, DEPLOY: shortHash(JSON.stringify(OFFLINE_FILES)) };
  await bundle("web/ts/service-worker.ts", constants, { entryNames: "[name]", format: "iife" });
}

async function buildDemos() {
  const frame = await bundle("web/ts/embed/frame.ts", workers);
  const policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'";
  const html = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">
<title>irpad's engine</title><script type="module" src="${frame(".js")}"></script>\n`;
  const ENGINE_PAGE = `engine-${shortHash(html)}.html`;
  await writeFile(join(site, ENGINE_PAGE), html);
  const DEMO_STYLES = await bundledText("www/styles/demo.css");
  const demo = await bundle(
    "web/ts/embed/mount.ts",
    { ENGINE_PAGE, DEMO_STYLES },
    { format: "iife" },
  );
  const constants = { DEMO_FILE: demo(".js") };
  await bundle("web/ts/embed/script.ts", constants, { entryNames: "embed", format: "iife" });
  return constants;
}

/** In the form of esbuild's. */
function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 8).toUpperCase();
}
