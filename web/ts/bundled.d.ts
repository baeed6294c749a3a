// What bundle.ts provides.

/** The name of the worker's script, which is beside the page's. */
declare const WORKER_FILE: string;

/** wasm-bindgen's loader. It runs the Rust `main`. */
declare module "irpad:trunk/*.js" {
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
}

declare module "irpad:trunk/*.wasm" {
  const relativeUrl: string;
  export default relativeUrl;
}
