// What bundle.ts provides.

/** The names of the workers' scripts, which are beside the page's. */
declare const WORKER_FILE: string;
declare const LAYOUT_FILE: string;

/** wasm-bindgen's loader. It runs the Rust `main`. */
declare module "irpad:trunk/*.js" {
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
}

declare module "irpad:trunk/*.wasm" {
  const relativeUrl: string;
  export default relativeUrl;
}
