; RUN: irpad opt -passes=loop-deletion

define i8 @invariant_result(i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %twice = shl i8 %x, 1
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 5
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %twice
}

define void @runs_once(ptr %p) {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i1 %first, ptr %p
  br i1 %first, label %exit, label %loop
exit:
  ret void
}

define void @volatile_stays(ptr %p) mustprogress {
entry:
  br label %loop
loop:
  %busy = load volatile i1, ptr %p
  br i1 %busy, label %loop, label %exit
exit:
  ret void
}
