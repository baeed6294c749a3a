// What the package's functions take and give. Later releases may add fields and kinds.

/** No function throws or rejects. */
export type Result<T> = { ok: true; value: T } | { ok: false; error: Failure };

export interface Failure {
  /** `refused`: a wrong argument or a bad link. `crashed`: a fault in irpad, or no wasm. */
  kind: "refused" | "crashed";
  message: string;
}

export interface Options {
  /** Passes with their options, as in `sroa,igc-verify<strict>`. */
  pipeline?: string;
  /** Fill in the declarations that a function copied out of a dump left behind. */
  fragment?: boolean;
  /** The LLVM release that must read the output. */
  llvmVersion?: number;
}

export interface RunOptions extends Options {
  /** Give the module after each step that changes it. */
  printChanges?: boolean;
}

export interface CheckOptions extends Options {
  /** A second version to check against the source, in place of running a pipeline. */
  laterSource?: string;
  /** The most steps that the whole check may take. */
  budget?: number;
  /** Take no argument to be undef. */
  disableUndefInput?: boolean;
}

export interface Link extends Options {
  source: string;
  laterSource?: string;
  disableUndefInput?: boolean;
}

export interface Report {
  /** Null if the source or the pipeline is invalid. */
  output: string | null;
  diagnostics: Diagnostic[];
  steps: Step[];
}

export interface Step {
  pass: string;
  /** With its options. */
  text: string;
  changed: boolean;
  failed: boolean;
  milliseconds: number;
  output: string | null;
  /** What `print<...>` found. */
  listings: { title: string; lines: { depth: number; text: string }[] }[];
}

export interface Diagnostic {
  severity: "error" | "warning" | "remark";
  message: string;
  /** The text that the location is in. */
  subject: "source" | "laterSource" | "pipeline";
  location: Location | null;
  help: string | null;
  /** The index of the step that said it. */
  step: number | null;
  /** Set if valid IR breaks a rule of `igc-verify`. */
  finding: { rule: string; ours: boolean; removedBy: string | null } | null;
}

/** `start` and `end` count UTF-8 bytes. Lines and columns count from 1, and columns characters. */
export interface Location {
  start: number;
  end: number;
  line: number;
  column: number;
}

export type Verdict = "proved" | "tested" | "unknown" | "differs";

export interface CheckReport {
  /** The weakest of all; null if the source or the pipeline is invalid. */
  verdict: Verdict | null;
  steps: {
    pass: string | null;
    verdict: Verdict;
    note: string | null;
    functions: FunctionCheck[];
  }[];
  diagnostics: Diagnostic[];
}

export interface FunctionCheck {
  name: string;
  verdict: Verdict | null;
  reason: string | null;
  counterexample: {
    arguments: string[];
    memory: string[];
    calls: string[];
    before: string;
    after: string;
  } | null;
}

/** A pass or a preset. */
export interface Pass {
  name: string;
  aliases: string[];
  group: string;
  summary: string;
  /** Where it comes from, and how ours differs. Empty for a preset. */
  origin: string;
  options: { name: string; summary: string }[];
  /** What a preset stands for. */
  steps: string[];
  examples: { pipeline: string; summary: string; source: string }[];
}
