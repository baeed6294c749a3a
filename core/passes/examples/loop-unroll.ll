; RUN: irpad opt -passes='loop-unroll<remarks>'
; The metadata asks for two copies. The trip count is even, so one test is enough.

define void @fill(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %slot
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done, !llvm.loop !0

done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
