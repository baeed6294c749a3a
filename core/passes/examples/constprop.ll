; RUN: irpad opt -passes=constprop
; %x is 1 only if %change never runs, and %change never runs only if %x is 1.
; The pass assumes the best until it is shown otherwise, so it finds both.

define i32 @count(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %same = icmp eq i32 %x, 1
  br i1 %same, label %latch, label %change

change:
  %more = add i32 %x, %i
  br label %latch

latch:
  %y = phi i32 [ %x, %loop ], [ %more, %change ]
  %next = add i32 %i, %y
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit

exit:
  ret i32 %y
}
