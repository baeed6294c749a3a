// What build/ provides.

/** The names of other files of the site, which are all in one folder. */
declare const VIEWER_FILE: string;
declare const WORKER_FILE: string;
declare const LAYOUT_FILE: string;
declare const WASM_FILE: string;
declare const DEMO_FILE: string;
declare const ENGINE_PAGE: string;

/** Each file that the page needs, with its hash as an `integrity` attribute has it. */
declare const OFFLINE_FILES: Record<string, string>;
declare const DEPLOY: string;

/** The style sheet of a demo. */
declare const DEMO_STYLES: string;

interface Window {
  /** What workers/early.ts has started, unless that has been taken. */
  takeEarlyViewer?: () => Worker;
}

/** The worker's wasm-bindgen glue, inside a function, so that each call gives a new instance. */
declare module "irpad:glue" {
  export default function makeGlue(): {
    default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
    read(file: Uint8Array): [true, [string, number | null]] | [false, string];
    call(name: string, parameters: object): [true, unknown] | [false, string];
  };
}

/** wasm-bindgen's loader. It runs the Rust `main`. */
declare module "irpad:trunk/*.js" {
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
  /** Only the viewer and the worker have it. */
  export function serve(): void;
}

declare module "irpad:trunk/*.wasm" {
  const relativeUrl: string;
  export default relativeUrl;
}
