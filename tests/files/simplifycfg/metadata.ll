; RUN: irpad opt -passes=simplifycfg
; Weights keep each target's probability, and a loop's metadata stays on its latch.

declare void @use(i32)

; 3/4 * 1/3 of the runs reach %then.
define void @both(i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %done, !prof !0
second:
  br i1 %b, label %then, label %done, !prof !1
then:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

; The default has 2/3 * 1/4, and the cases 1/3 and 2/3 * 3/4.
define void @chain(i32 %x) {
entry:
  %one = icmp eq i32 %x, 1
  br i1 %one, label %then, label %second, !prof !1
second:
  %two = icmp eq i32 %x, 2
  br i1 %two, label %then, label %done, !prof !0
then:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

; The inner latch cannot stand for the outer one as well.
define void @nest(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %outer.latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %inner, label %done
inner:
  %j = phi i32 [ %i, %outer ], [ %next, %inner.latch ]
  call void @use(i32 %j)
  %next = add i32 %j, 1
  %odd = trunc i32 %next to i1
  br i1 %odd, label %inner.latch, label %outer.latch
inner.latch:
  br label %inner, !llvm.loop !2
outer.latch:
  br label %outer, !llvm.loop !3
done:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 1}
!1 = !{!"branch_weights", i32 1, i32 2}
!2 = distinct !{!2}
!3 = distinct !{!3}
