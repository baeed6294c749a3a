// IR that several tests use.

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
