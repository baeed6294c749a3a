; RUN: irpad opt -passes='loop(loop-rotate<remarks>)'

; The first test is known to hold, so no guard is left.
define i8 @no_guard(i8 %x) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %sum = phi i8 [ 0, %entry ], [ %more, %body ]
  %go = icmp ult i8 %i, 4
  br i1 %go, label %body, label %exit
body:
  %more = add i8 %sum, %x
  %next = add i8 %i, 1
  br label %head, !llvm.loop !0
exit:
  ret i8 %sum
}

; A convergent call may not be copied.
define void @convergent(ptr %p) convergent {
entry:
  br label %head
head:
  %go = call i1 @vote()
  br i1 %go, label %body, label %exit
body:
  store i8 0, ptr %p
  br label %head
exit:
  ret void
}

declare i1 @vote() convergent

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
