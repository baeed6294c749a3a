; RUN: irpad opt -passes=igc-verify -disable-output
declare i32 @llvm.genx.GenISA.invented(fp128)

define void @refused(ptr %p, fp128 %q, <17 x x86_fp80> %v, float %x) {
  fence seq_cst
  %fused = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %p, ptr %p, i32 4, i1 false)
  %sum = fadd fp128 %q, %q
  store <17 x x86_fp80> %v, ptr %p
  %lane = extractelement <17 x x86_fp80> %v, i32 0
  store { i8, [2 x target("spirv.Event")] } poison, ptr %p
  ret void
}

define void @allowed(ptr %p, fp128 %q, <17 x i8> %v, i256 %wide) {
  %unused = load fp128, ptr %p
  %own = call i32 @llvm.genx.GenISA.invented(fp128 %q)
  %magnitude = call fp128 @llvm.fabs.f128(fp128 %q)
  %lane = extractelement <17 x i8> %v, i32 0
  %more = shufflevector <2 x i8> poison, <2 x i8> poison, <17 x i32> zeroinitializer
  %sum = add i256 %wide, 1
  store bfloat 1.0, ptr %p
  ret void
}
