; RUN: irpad opt -passes='licm<remarks>'
; The product is hoisted, the doubling is sunk to the exit, and the total stays
; in a register. Without noalias it would have to stay in memory.

define i32 @accumulate(ptr noalias %total, ptr %p, i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scale = mul i32 %a, %b
  %slot = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %slot
  %term = mul i32 %x, %scale
  %old = load i32, ptr %total
  %new = add i32 %old, %term
  store i32 %new, ptr %total
  %twice = shl i32 %x, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %twice
}
