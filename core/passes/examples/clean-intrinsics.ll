; RUN: irpad opt -passes=clean-intrinsics
; The checked addition is done in 64 bits, the trap becomes abort, the hint
; goes, and the copy and the root become calls of the C library.

define double @f(ptr %to, ptr %from, i32 noundef %a, i32 noundef %b) {
entry:
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %overflow = extractvalue { i32, i1 } %pair, 1
  %unlikely = call i1 @llvm.expect.i1(i1 %overflow, i1 false)
  br i1 %unlikely, label %fail, label %copy

fail:
  call void @llvm.trap()
  ret double 0.0

copy:
  %sum = extractvalue { i32, i1 } %pair, 0
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 16, i1 false)
  %real = sitofp i32 %sum to double
  %root = call double @llvm.sqrt.f64(double %real)
  ret double %root
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)
declare i1 @llvm.expect.i1(i1, i1)
declare void @llvm.trap()
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare double @llvm.sqrt.f64(double)
