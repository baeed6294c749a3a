// The engine, for browsers and Node. The work is done on the calling thread.

import makeGlue from "irpad:glue";

import type {
  CheckOptions,
  CheckReport,
  Diagnostic,
  Link,
  Options,
  Pass,
  Report,
  Result,
  RunOptions,
  Source,
} from "./types.js";

export type * from "./types.js";

/** Reads and verifies `source`, runs the pipeline, and prints the result. */
export function run(source: Source, options: RunOptions = {}): Promise<Result<Report>> {
  return call("run", { ...options, source });
}

/** What the verifier says of `source`. It is valid if none of that is an error. */
export async function verify(
  source: Source,
  options: Omit<Options, "pipeline"> = {},
): Promise<Result<Diagnostic[]>> {
  const result = await run(source, { ...options, pipeline: "" });
  return result.ok ? { ok: true, value: result.value.diagnostics } : result;
}

/** Checks each step of the pipeline, or `laterSource`, or else each `@tgt` against its `@src`. */
export function check(source: Source, options: CheckOptions = {}): Promise<Result<CheckReport>> {
  return call("check", { ...options, source });
}

/** The part of a link that follows the playground's address and `#`. */
export function encodeLink(link: Link): Promise<Result<string>> {
  return call("encodeLink", link);
}

/** Takes a whole link, or the part after its `#`. */
export function decodeLink(link: string): Promise<Result<Link>> {
  return call("decodeLink", { link });
}

/** Every preset and pass that a pipeline can name. */
export function passes(): Promise<Result<Pass[]>> {
  return call("passes", {});
}

type Glue = ReturnType<typeof makeGlue>;

let compiled: WebAssembly.Module | undefined;
let engine: Glue | undefined;
let lastCall: Promise<unknown> = Promise.resolve();

/** One after another, so that no call meets an instance that the one before it has ruined. */
function call<T>(name: string, parameters: object): Promise<Result<T>> {
  const result = lastCall.then(async (): Promise<Result<T>> => {
    try {
      engine ??= await start();
      const [ok, value] = perform(engine, name, parameters);
      return ok ? { ok, value: value as T } : { ok, error: { kind: "refused", message: value } };
    } catch (error) {
      engine = undefined;
      return { ok: false, error: { kind: "crashed", message: String(error) } };
    }
  });
  return (lastCall = result);
}

/** The bytes of a file are turned into text first. */
function perform(glue: Glue, name: string, given: object): ReturnType<Glue["call"]> {
  const parameters: Record<string, unknown> = { ...given };
  for (const key of ["source", "laterSource"]) {
    const file = parameters[key];
    if (!(file instanceof Uint8Array)) continue;
    const [ok, found] = glue.read(file);
    if (!ok) return [ok, found];
    parameters[key] = found[0];
    parameters.llvmVersion ??= found[1] ?? undefined;
  }
  return glue.call(name, parameters);
}

async function start(): Promise<Glue> {
  compiled ??= await WebAssembly.compile(await read(new URL(WASM_FILE, import.meta.url)));
  const glue = makeGlue();
  await glue.default({ module_or_path: compiled });
  return glue;
}

/** Node's `fetch` reads no files. This way to its modules is one that bundlers leave alone. */
async function read(url: URL): Promise<BufferSource> {
  if (url.protocol === "file:" && typeof process === "object") {
    return process.getBuiltinModule("node:fs/promises").readFile(url);
  }
  return (await fetch(url)).arrayBuffer();
}
