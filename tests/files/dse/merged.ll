; RUN: irpad opt -passes=dse

define void @merged(ptr %p) {
  store i32 -1, ptr %p
  %second = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %second
  ret void
}

define i8 @read_between(ptr %p, ptr %q) {
  store i32 -1, ptr %p
  %seen = load i8, ptr %q
  store i8 0, ptr %p
  ret i8 %seen
}

define float @read_as_another_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  %other = load float, ptr %q, !tbaa !4
  store i32 2, ptr %p, !tbaa !3
  ret float %other
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
