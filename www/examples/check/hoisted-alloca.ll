; An alloca in a loop gives each turn a new object. Hoisted out, as igc-move-static-allocas does,
; it gives every turn the same one, and a loop that compares their addresses can tell.

define i1 @src(i8 %turns) {
entry:
  br label %loop

loop:
  %last = phi ptr [ null, %entry ], [ %slot, %loop ]
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %slot = alloca i32
  %same = icmp eq ptr %slot, %last
  %i.next = add i8 %i, 1
  %again = icmp ult i8 %i.next, %turns
  br i1 %again, label %loop, label %exit

exit:
  ret i1 %same
}

define i1 @tgt(i8 %turns) {
entry:
  %slot = alloca i32
  br label %loop

loop:
  %last = phi ptr [ null, %entry ], [ %slot, %loop ]
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %same = icmp eq ptr %slot, %last
  %i.next = add i8 %i, 1
  %again = icmp ult i8 %i.next, %turns
  br i1 %again, label %loop, label %exit

exit:
  ret i1 %same
}
