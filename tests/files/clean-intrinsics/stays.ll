; RUN: irpad opt -passes=clean-intrinsics
; Nothing here is lowered.

define void @not_for_c(ptr %p, ptr addrspace(1) %far, half %h, fp128 %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %far, i8 0, i64 4, i1 false)
  call half @llvm.sqrt.f16(half %h)
  call fp128 @llvm.sqrt.f128(fp128 %q)
  ret void
}

define double @sin(double %x) {
  %y = call double @llvm.sin.f64(double %x)
  ret double %y
}

define i32 @unknown(<vscale x 2 x i32> %v) {
  call void @llvm.invented()
  %sum = call i32 @llvm.vector.reduce.add.nxv2i32(<vscale x 2 x i32> %v)
  ret i32 %sum
}

define void @spin() mustprogress {
  br label %loop

loop:
  call void @llvm.sideeffect()
  br label %loop
}

declare void @llvm.invented()
