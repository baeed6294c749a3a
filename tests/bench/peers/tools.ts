// Running programs, and summing up what was measured.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../../..");
/** Inputs and the peer for the page are made once, and kept here. */
export const CACHE = join(ROOT, "target/bench");

/** `./dev bench` sets the folder. */
export const llvm = (tool: string) => join(process.env.LLVM ?? "", tool);

export function output([program = "", ...words]: string[], input?: string): string {
  const options = { cwd: CACHE, input, maxBuffer: Infinity, stdio: "pipe" } as const;
  return execFileSync(program, words, { ...options, encoding: "utf8" });
}

export function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil(share * sorted.length) - 1] ?? NaN;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export interface Row {
  work: string;
  ours: string;
  peer: string;
  target: string;
  holds: boolean;
}

export const ms = (milliseconds: number) => `${milliseconds.toFixed(0)} ms`;
export const mb = (bytes: number, digits = 0) => `${(bytes / 1e6).toFixed(digits)} MB`;
export const times = (ratio: number) => `${ratio.toFixed(1)}x`;
