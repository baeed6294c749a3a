; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

declare void @use(ptr)

define void @assume_known(i1 %c) {
  call void @llvm.assume(i1 %c)
  call void @llvm.assume(i1 %c)
  ret void
}

define void @assume_both(i1 %a, i1 %b) {
  %c = and i1 %a, %b
  call void @llvm.assume(i1 %c)
  ret void
}

define ptr @assume_loaded_pointer(ptr %p) {
  %r = load ptr, ptr %p
  %c = icmp ne ptr %r, null
  call void @llvm.assume(i1 %c)
  ret ptr %r
}

define void @lifetime_empty() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @use(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

define i32 @scope_unused(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %r = load i32, ptr %p, !alias.scope !0
  ret i32 %r
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
