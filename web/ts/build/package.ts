// The npm package: the engine and the element as modules with types, and a copy of the site.

import { execFileSync } from "node:child_process";
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import type { Plugin } from "esbuild";
import typescript from "typescript";

import type * as Engine from "../package/index";
import { bundle, bundledText, site } from "./bundle";

const folder = resolve("target/npm");

/** Returns the engine that it has built. */
export async function buildPackage(
  version: string,
  wasm: string,
  demoFiles: Record<string, string>,
): Promise<typeof Engine> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(join(folder, "site"), { recursive: true });
  await cp(join(site, wasm), join(folder, "site", wasm));
  const options = { outdir: folder, entryNames: "[name]", plugins: [gluePlugin] };
  await bundle("web/ts/package/index.ts", { WASM_FILE: `./site/${wasm}` }, options);
  await bundle("web/ts/embed/element.ts", demoFiles, options);
  for (const source of ["package/index", "package/types", "package/generated", "embed/element"]) {
    const text = await readFile(`web/ts/${source}.ts`, "utf8");
    const { outputText } = typescript.transpileDeclaration(text, {});
    await writeFile(join(folder, source.replace(/.*\/(.*)/, "$1.d.ts")), outputText);
  }
  const manifest = {
    name: "irpad",
    version,
    description: "Read, transform and check LLVM IR without LLVM, in browsers and Node",
    license: "MIT",
    type: "module",
    engines: { node: ">=20.16" },
    exports: { ".": "./index.js", "./element": "./element.js", "./site/*": "./site/*" },
  };
  await writeFile(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  await cp("LICENSE", join(folder, "LICENSE"));
  await cp("docs/reference/javascript.md", join(folder, "README.md"));
  return (await import(pathToFileURL(join(folder, "index.js")).href)) as typeof Engine;
}

/** Leaves irpad.tgz in the site, which must be whole by now. */
export async function pack(): Promise<void> {
  await cp(site, join(folder, "site"), { recursive: true });
  const name = execFileSync("npm", ["pack", "--silent"], { cwd: folder, encoding: "utf8" }).trim();
  await cp(join(folder, name), join(site, "irpad.tgz"));
  await rm(join(folder, name));
}

/** wasm-bindgen's glue keeps one instance for ever, but an instance that has crashed is ruined. */
const gluePlugin: Plugin = {
  name: "glue",
  setup(build) {
    build.onResolve({ filter: /^irpad:glue$/ }, ({ path }) => ({ path, namespace: "glue" }));
    build.onLoad({ filter: /./, namespace: "glue" }, async () => {
      const define = { "import.meta.url": "undefined" };
      const glue = await bundledText(join(site, "worker.js"), {
        format: "iife",
        globalName: "glue",
        define,
      });
      return { contents: `export default function makeGlue() { ${glue}; return glue; }` };
    });
  },
};
