; RUN: irpad opt -passes=sroa
; RUN: irpad opt -passes=sroa<typed-copies>
; What is copied in and out again is held as bytes. With the option it has its
; own type, so that one poison byte would poison its field.
define void @increment(ptr %from, ptr %to) {
  %s = alloca { i64, double }
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr align 8 %from, i64 16, i1 false)
  %old = load i64, ptr %s
  %new = add i64 %old, 1
  store i64 %new, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr %s, i64 16, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
