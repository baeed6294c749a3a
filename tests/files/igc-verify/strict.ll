; RUN: irpad opt -passes=igc-verify -disable-output
; RUN: irpad opt -passes=igc-verify<strict> -disable-output
@wide = global i128 0

define void @f(ptr %p, i24 %odd) {
entry:
  br label %next
next:
  %slot = alloca [2 x i128]
  %unused = load fp128, ptr %p
  %value = load i128, ptr %p
  %low = trunc i24 %odd to i8
  ret void
}
