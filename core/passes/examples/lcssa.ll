; RUN: irpad opt -passes=lcssa
; The sum is used after the loop, so it gets a phi in the exit block.

define i32 @sum(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = add i32 %old, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %sum
}
