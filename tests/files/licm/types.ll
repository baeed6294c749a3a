; RUN: irpad opt -passes=licm

; By their types, the stores cannot change the length.
define void @by_type(ptr %p, ptr %length) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i16, ptr %p, i8 %i
  store i16 0, ptr %slot, !tbaa !3
  %n = load i8, ptr %length, !tbaa !4
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"root"}
!1 = !{!"element", !0, i64 0}
!2 = !{!"length", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
