; RUN: irpad opt -passes=dce
; Nothing reads %sum, so it goes with the load that feeds it.
; The volatile load stays, though its result is unused.
define void @scan(ptr %data, ptr %status, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %grown, %loop ]
  %item = load i32, ptr %data, align 4
  %grown = add i32 %sum, %item
  %polled = load volatile i32, ptr %status, align 4
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
