; RUN: irpad check --budget=4000000
; DIFFERS: most of these targets are wrong on purpose.
; What attributes and metadata make undefined, on either side.

declare void @use(ptr)

!0 = !{!"root"}
!1 = !{!"short", !0}
!2 = !{!"half", !0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

define void @src_memory(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt_memory(ptr %p) memory(argmem: read) {
  store i8 1, ptr %p
  ret void
}

define void @src_readonly(ptr readonly %p, i1 %c) {
  br i1 %c, label %store, label %exit
store:
  store i8 1, ptr %p
  br label %exit
exit:
  ret void
}

define void @tgt_readonly(ptr readonly %p, i1 %c) {
  ret void
}

define ptr @src_capture(ptr %p) {
  ret ptr %p
}

define ptr @tgt_capture(ptr captures(none) %p) {
  ret ptr %p
}

define i8 @src_returned(i8 %x) {
  ret i8 0
}

define i8 @tgt_returned(i8 returned %x) {
  ret i8 0
}

define void @src_willreturn() {
  call void @use(ptr null)
  ret void
}

define void @tgt_willreturn() willreturn {
  call void @use(ptr null)
  ret void
}

define void @src_on_a_call(ptr %p) {
  call void @use(ptr %p)
  ret void
}

define void @tgt_on_a_call(ptr %p) {
  call void @use(ptr readonly %p)
  ret void
}

define i16 @src_tbaa(ptr %p, ptr %q) {
  store i16 1, ptr %p, !tbaa !3
  store half 0.0, ptr %q, !tbaa !4
  %r = load i16, ptr %p, !tbaa !3
  ret i16 %r
}

define i16 @tgt_tbaa(ptr %p, ptr %q) {
  store i16 1, ptr %p
  store half 0.0, ptr %q
  ret i16 1
}

define i8 @src_null_may_be_unmapped() null_pointer_is_valid {
  ret i8 0
}

define i8 @tgt_null_may_be_unmapped() null_pointer_is_valid {
  %v = load i8, ptr null
  ret i8 0
}
