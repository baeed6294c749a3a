; RUN: irpad opt -passes=expand-large-integers<chunk=32>
target datalayout = "e-i64:64"

@total = global i64 4294967298

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)

define void @add(ptr %p) {
  %a = load i64, ptr %p, align 8
  %b = load i64, ptr @total, align 8, !tbaa !0
  %sum = add i64 %a, %b
  store i64 %sum, ptr %p, align 8
  ret void
}

; An i64 stays only where an address needs all of it.
define ptr @addresses(ptr %p, i32 %i) {
  %local = alloca [16 x i8]
  call void @llvm.lifetime.start.p0(i64 16, ptr %local)
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %p, i64 16, i1 false)
  %index = sext i32 %i to i64
  %q = getelementptr [4 x i8], ptr %p, i64 %index, i64 1
  %address = ptrtoint ptr %q to i64
  %aligned = and i64 %address, -16
  %r = inttoptr i64 %aligned to ptr
  ret ptr %r
}

!0 = !{!1, !1, i64 0}
!1 = !{!"long", !2, i64 0}
!2 = !{!"root"}
