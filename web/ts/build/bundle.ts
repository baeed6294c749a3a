// Bundles TypeScript, styles and Trunk's wasm. Each file gets a content hash, so that a browser can
// never mix the files of two deploys.

import { basename } from "node:path";

import { build, type BuildOptions } from "esbuild";

if (process.env.TRUNK_STAGING_DIR === undefined)
  throw new Error("Trunk runs this: use ./dev build");

export const site = process.env.TRUNK_STAGING_DIR;

const common = {
  outdir: site,
  entryNames: "[name]-[hash]",
  assetNames: "[name]-[hash]",
  loader: { ".wasm": "file", ".svg": "copy" },
  alias: { "irpad:host": "./web/ts/host.ts", "irpad:trunk": site },
  // wasm-bindgen repeats a module in its object of imports.
  logOverride: { "duplicate-object-key": "silent" },
  format: "esm",
  target: "es2022",
  bundle: true,
  minify: true,
} satisfies BuildOptions;

/**
 * Bundles `entry`, and returns a way to get the name of its output with a given extension.
 * Its `chunks` are the scripts that a split bundle imports at once.
 */
export async function bundle(
  entry: string,
  constants: Record<string, unknown> = {},
  options: BuildOptions = {},
) {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const { metafile } = await build({
    ...common,
    ...options,
    entryPoints: [entry],
    // CodeMirror would spend 20 ms of the start on one, for commands that no key is bound to.
    define: { ...define, "Intl.Segmenter": "undefined" },
    metafile: true,
  });
  const outputs = Object.entries(metafile.outputs);
  const [script, main] = outputs.find(([, output]) => output.entryPoint === entry) ?? [];
  const nameOf = (extension: string) => {
    const output = [script, ...outputs.map(([path]) => path)].find((it) => it?.endsWith(extension));
    if (output === undefined) throw new Error(`${entry} gave no ${extension} file`);
    return basename(output);
  };
  const imports = main?.imports.filter((it) => it.kind === "import-statement") ?? [];
  return Object.assign(nameOf, { chunks: imports.map((it) => basename(it.path)) });
}

/** The bundle of `entry` as text, with no file written. */
export async function bundledText(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    ...common,
    ...options,
    entryPoints: [entry],
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}
