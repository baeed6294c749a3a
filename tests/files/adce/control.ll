; RUN: irpad opt -passes=adce
; A branch stays if an effect, a phi or the end of the function depends on it.

define void @nested(i1 %a, i1 %b, i32 %n, ptr %p) {
entry:
  br i1 %a, label %outer, label %exit

outer:
  switch i32 %n, label %store [ i32 0, label %idle
                                i32 1, label %idle ]

idle:
  br label %store

store:
  store i32 1, ptr %p
  br label %exit

exit:
  ret void
}

define i32 @chosen_by_phi(i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  br label %join

join:
  %r = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %r
}

define void @loop_may_not_end(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %grown, %loop ]
  %grown = add i32 %sum, %i
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @endless(i1 %c) {
entry:
  br i1 %c, label %spin, label %exit

spin:
  br label %spin

exit:
  ret void
}
