; RUN: irpad opt -passes=loop-simplify

; The backedge that keeps %i is that of an inner loop.
define void @shared_header(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i, %loop ], [ %next, %step ]
  %busy = call i1 @poll(i8 %i)
  br i1 %busy, label %loop, label %step
step:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @shared_landing_pad() personality ptr @personality {
entry:
  %first = invoke i1 @poll(i8 0) to label %loop unwind label %pad
loop:
  %again = invoke i1 @poll(i8 1) to label %loop unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; No block can be put on the edge of an indirectbr.
define void @indirect(ptr %to, i1 %c) {
entry:
  indirectbr ptr %to, [label %loop, label %exit]
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

declare i1 @poll(i8)
declare i32 @personality(...)
