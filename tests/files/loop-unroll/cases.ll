; RUN: irpad opt -passes='loop(loop-unroll-full)'

; Each copy keeps the exit that depends on memory.
define i8 @search(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr %p, i8 %i
  %found = load i1, ptr %slot
  br i1 %found, label %exit, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i8 [ %i, %loop ], [ -1, %latch ]
  ret i8 %result
}

; After one iteration %value no longer changes.
define void @peeled(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %value = phi i8 [ 7, %entry ], [ 0, %loop ]
  %slot = getelementptr i8, ptr %p, i8 %i
  store i8 %value, ptr %slot
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @too_long(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The test is true only in the first iteration.
define void @first_differs(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %is.first = icmp eq i8 %i, 0
  %value = select i1 %is.first, i8 7, i8 %i
  store volatile i8 %value, ptr %p
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
