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
export type CheckOptions = Options & Optional<"laterSource" | "budget" | "disableUndefInput">;
export type Link = Pick<Arguments, "source"> &
  Options &
  Optional<"laterSource" | "disableUndefInput">;
