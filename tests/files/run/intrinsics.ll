; What lli cannot compile, or answers in its own way.
; RUN: irpad run %s --fn masked --trace -- '[3 x i16] [i16 1, i16 2, i16 3]'
; RUN: irpad run %s --fn others --trace
; RUN: irpad run %s --fn variadic

; The last lane lies outside the buffer, and is masked off.
define void @masked(ptr %p) {
  %load = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr %p, i32 2, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i16> splat (i16 9))
  %expand = call <4 x i16> @llvm.masked.expandload.v4i16(ptr %p, <4 x i1> <i1 0, i1 1, i1 0, i1 1>, <4 x i16> zeroinitializer)
  %each = getelementptr i16, ptr %p, <2 x i64> <i64 2, i64 0>
  %gather = call <2 x i16> @llvm.masked.gather.v2i16.v2p0(<2 x ptr> align 2 %each, <2 x i1> splat (i1 1), <2 x i16> poison)
  call void @llvm.masked.scatter.v2i16.v2p0(<2 x i16> <i16 7, i16 8>, <2 x ptr> align 2 %each, <2 x i1> <i1 1, i1 0>)
  call void @llvm.masked.store.v4i16.p0(<4 x i16> %load, ptr align 2 %p, <4 x i1> <i1 0, i1 1, i1 0, i1 0>)
  ret void
}

define void @others() {
  %fixed = call i4 @llvm.smul.fix.i4(i4 3, i4 -3, i32 1)
  %saturated = call i4 @llvm.sdiv.fix.sat.i4(i4 -8, i4 1, i32 2)
  %carryless = call i4 @llvm.clmul.i4(i4 5, i4 6)
  %steps = call <4 x i8> @llvm.stepvector.v4i8()
  %reversed = call <4 x i8> @llvm.vector.reverse.v4i8(<4 x i8> %steps)
  %part = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %reversed, i64 2)
  %whole = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> %steps, <2 x i8> %part, i64 2)
  %left = call <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8> %steps, <4 x i8> %reversed, i32 1)
  %right = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %steps, <4 x i8> %reversed, i32 1)
  %halves = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %steps)
  %woven = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %part, <2 x i8> zeroinitializer)
  %active = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 253, i8 255)
  %sum = call float @llvm.vector.reduce.fadd.v2f32(float 0.5, <2 x float> <float 1.0, float 2.0>)
  %least = call i8 @llvm.vector.reduce.smin.v2i8(<2 x i8> <i8 1, i8 -1>)
  %split = call { float, i32 } @llvm.frexp.f32.i32(float 12.0)
  %parts = call { float, float } @llvm.modf.f32(float -2.0)
  %power = call float @llvm.powi.f32.i32(float 2.0, i32 -3)
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr inttoptr (i64 31 to ptr), i64 -8)
  %size = call i32 @llvm.objectsize.i32.p0(ptr %masked, i1 false, i1 true, i1 false)
  %likely = call i1 @llvm.expect.i1(i1 false, i1 true)
  ret void
}

define double @variadic() {
  %sum = call double (i32, ...) @add(i32 0, i32 2, double 0.5)
  ret double %sum
}

define double @add(i32 %named, ...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %int = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %float = va_arg ptr %copy, double
  call void @llvm.va_end.p0(ptr %list)
  %converted = sitofp i32 %int to double
  %sum = fadd double %converted, %float
  ret double %sum
}
