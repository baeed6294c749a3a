; RUN: irpad opt -passes='loop-mssa(licm<remarks>)'

; The division may trap and the load may fault, and neither is sure to run.
define void @conditional(ptr noalias %p, ptr %q, i8 %a, i8 %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  %quotient = udiv i8 %a, %b
  %x = load i8, ptr %q
  %sum = add i8 %quotient, %x
  store i8 %sum, ptr %p
  br label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @may_alias(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %x = load i8, ptr %q
  %y = add i8 %x, 1
  store i8 %y, ptr %p
  %more = icmp ult i8 %y, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The caller sees the counter if the call unwinds, so only the load leaves.
define void @unwinds(ptr noalias %p) {
entry:
  br label %loop
loop:
  %x = load i8, ptr %p
  %y = add i8 %x, 1
  store i8 %y, ptr %p
  %more = call i1 @poll()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i1 @poll()
