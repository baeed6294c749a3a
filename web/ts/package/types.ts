// What the package's functions take and give. Later releases may add fields and kinds.

import type { Arguments } from "./generated.js";

export type * from "./generated.js";
export type { PassInfo as Pass } from "./generated.js";

/** No function throws or rejects. */
export type Result<T> = { ok: true; value: T } | { ok: false; error: Failure };

export interface Failure {
  /** `refused`: a wrong argument or a bad link. `crashed`: a fault in irpad, or no wasm. */
  kind: "refused" | "crashed";
  message: string;
}

type Optional<Name extends keyof Arguments> = Partial<Pick<Arguments, Name>>;

export type Options = Optional<"pipeline" | "fragment" | "llvmVersion">;
export type RunOptions = Options & Optional<"printChanges">;
/** IR as text, or the bytes of a file of text or of bitcode. */
export type Source = string | Uint8Array;
export type CheckOptions = Options &
  Optional<"budget" | "disableUndefInput"> & { laterSource?: Source };
export type Link = Pick<Arguments, "source"> &
  Options &
  Optional<"laterSource" | "disableUndefInput">;
