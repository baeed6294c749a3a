; RUN: irpad opt -passes=simple-loop-unswitch

; %on is frozen, since the select may have hidden its poison.
define void @part_of_a_test(ptr %p, i8 %mode, i1 %on) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  switch i8 %mode, label %test [ i8 0, label %exit ]
test:
  %more = icmp ult i8 %i, 3
  %both = select i1 %more, i1 %on, i1 false
  br i1 %both, label %body, label %exit
body:
  store i8 %i, ptr %p
  %next = add i8 %i, 1
  br label %loop
exit:
  ret void
}

define void @after_an_effect(ptr %p, i1 %stop) {
entry:
  br label %loop
loop:
  store i8 0, ptr %p
  br i1 %stop, label %exit, label %loop
exit:
  ret void
}
