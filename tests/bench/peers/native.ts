// The command line against opt: whole processes, in turn, writing to a file.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Job } from "./inputs";
import { CACHE, llvm, mb, median, ms, output, type Row, times } from "./tools";

const PAIRS = 9;
const SPEED_UP = 2.5;

function optCommand({ path, pipeline, optPipeline = pipeline }: Job): string[] {
  const passes = optPipeline.replaceAll("instcombine", "instcombine<no-verify-fixpoint>");
  return [llvm("opt"), "-S", `-passes=${passes}`, path, "-o", "output.ll"];
}

function milliseconds(command: string[]): number {
  const start = performance.now();
  output(command);
  return performance.now() - start;
}

function peakBytes(command: string[]): number {
  output(["time", "--format=%M", "--output=peak", ...command]);
  return 1024 * Number(readFileSync(join(CACHE, "peak"), "utf8"));
}

export function optMilliseconds(job: Job): number {
  return median(Array.from({ length: PAIRS }, () => milliseconds(optCommand(job))));
}

export function nativeRows(irpad: string, jobs: Job[]): Row[] {
  const ourCommand = ({ path, pipeline }: Job) => [
    irpad,
    "opt",
    `-passes=${pipeline}`,
    path,
    "-o",
    "output.ll",
  ];
  const speed = (job: Job): Row => {
    const pairs = Array.from({ length: PAIRS }, () => ({
      peer: milliseconds(optCommand(job)),
      ours: milliseconds(ourCommand(job)),
    }));
    const ratio = median(pairs.map(({ peer, ours }) => peer / ours));
    return {
      work: job.name,
      ours: `${ms(median(pairs.map((it) => it.ours)))} (${times(ratio)})`,
      peer: `opt: ${ms(median(pairs.map((it) => it.peer)))}`,
      target: `${String(SPEED_UP)}x faster`,
      holds: ratio >= SPEED_UP,
    };
  };
  const memory = (job: Job): Row => {
    const [ours, peer] = [peakBytes(ourCommand(job)), peakBytes(optCommand(job))];
    const work = `peak memory, ${job.name}`;
    return {
      work,
      ours: mb(ours),
      peer: `opt: ${mb(peer)}`,
      target: "no more",
      holds: ours <= peer,
    };
  };
  return [...jobs.map(speed), ...jobs.map(memory)];
}
