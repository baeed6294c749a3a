// IR that several tests use.

import { readFileSync } from "node:fs";

/** `mem2reg`, `instcombine` and `simplifycfg` each change it, and the prover is quick with it. */
export const CLAMP = `define i8 @clamp(i8 %x) {
entry:
  %slot = alloca i8
  store i8 %x, ptr %slot
  %negative = icmp slt i8 %x, 0
  br i1 %negative, label %zero, label %done
zero:
  store i8 0, ptr %slot
  br label %done
done:
  %kept = load i8, ptr %slot
  %twice = mul i8 %kept, 2
  ret i8 %twice
}
`;

export const WIDE_MULTIPLY = `define void @square(ptr %p) {
  %a = load i256, ptr %p
  %m = mul i256 %a, %a
  store i256 %m, ptr %p
  ret void
}
`;

/** The two differ only if `@g` is 500 and the callee returns 7. */
export const NEEDS_A_GLOBAL = `@g = global i32 0
declare i32 @ask()
define i32 @src() {
  %limit = load i32, ptr @g
  %answer = call i32 @ask()
  %sum = add i32 %limit, %answer
  ret i32 %sum
}
define i32 @tgt() {
  %limit = load i32, ptr @g
  %answer = call i32 @ask()
  %is_500 = icmp eq i32 %limit, 500
  %is_7 = icmp eq i32 %answer, 7
  %both = and i1 %is_500, %is_7
  %sum = add i32 %limit, %answer
  %r = select i1 %both, i32 0, i32 %sum
  ret i32 %r
}
`;

/** What opt printed with -print-changed, with one of instcombine's results made wrong. */
export const PLANTED = readFileSync(new URL("../logs/planted.log", import.meta.url), "utf8");
