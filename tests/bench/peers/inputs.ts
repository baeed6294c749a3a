// The IR that is timed. LIBCLC names another library of bitcode, and CSMITH_INCLUDE the folder of
// csmith.h.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CACHE, llvm, output } from "./tools";

const LIBCLC = process.env.LIBCLC ?? "/usr/lib/clc/nvptx64--nvidiacl.bc";
const CSMITH_INCLUDE = process.env.CSMITH_INCLUDE ?? "/usr/include/csmith";

/** With Csmith 2.3.0, twenty programs that make 4.6 MB. */
const SEEDS = [
  1001, 1003, 1004, 1006, 1007, 1008, 1009, 1010, 1011, 1012, 1014, 1015, 1016, 1017, 1018, 1019,
  1020, 1021, 1022, 1023,
];

export interface Job {
  name: string;
  path: string;
  pipeline: string;
  /** How opt must be told the same, where that differs. */
  optPipeline?: string;
}

export function largeJobs(): Job[] {
  const libclc = kept("libclc.ll", () => output([llvm("llvm-dis"), LIBCLC, "-o", "-"]));
  const c = kept("linked.ll", () => {
    const parts = SEEDS.map(String).map((seed) =>
      kept(`${seed}.ll`, () => unoptimisedC(seed).replace("@main(", `@main${seed}(`)),
    );
    return output([llvm("llvm-link"), "-S", ...parts]);
  });
  const cleanUp = "sroa,instcombine,simplifycfg,gvn,dse,instcombine,simplifycfg,dce";
  return [
    { name: "libclc: read, verify, print", path: libclc, pipeline: "verify" },
    { name: "C: read, verify, print", path: c, pipeline: "verify" },
    { name: "C: `mem2reg`", path: c, pipeline: "mem2reg" },
    { name: "C: clean-up", path: c, pipeline: cleanUp },
  ];
}

/** About 1,000 lines. opt runs those of the preset's passes that it has. */
export function editedJob(): Job {
  const path = kept("edited.ll", () => unoptimisedC("3", "--max-funcs", "2"));
  const optPipeline =
    "cgscc(inline),function(sroa,sccp,mem2reg,gvn,scalarizer,instcombine,sccp,dce,simplifycfg," +
    "lower-switch,scalarizer)";
  return { name: "edit", path, pipeline: "beignet", optPipeline };
}

function unoptimisedC(seed: string, ...options: string[]): string {
  const program = output(["csmith", "--seed", seed, "--no-argc", ...options]);
  const flags = ["-xc", "-", "-w", `-I${CSMITH_INCLUDE}`, "-Xclang", "-disable-O0-optnone"];
  const module = output([llvm("clang"), ...flags, "-S", "-emit-llvm", "-o-"], program);
  return module.replaceAll(" noinline ", " ");
}

function kept(name: string, make: () => string): string {
  const path = join(CACHE, name);
  if (!existsSync(path)) writeFileSync(path, make());
  return path;
}
