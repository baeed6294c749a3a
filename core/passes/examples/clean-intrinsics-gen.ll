; RUN: irpad opt -passes='clean-intrinsics<gen>,igc-verify'
; Gen has no fmuladd, powi or memcpy.inline, so they are lowered. It has sqrt,
; which stays.

define float @f(ptr %to, ptr %from, float noundef %x, float %y) {
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %to, ptr %from, i32 8, i1 false)
  %fifth = call float @llvm.powi.f32.i32(float %x, i32 5)
  %sum = call float @llvm.fmuladd.f32(float %y, float %y, float %fifth)
  %root = call float @llvm.sqrt.f32(float %sum)
  ret float %root
}

declare void @llvm.memcpy.inline.p0.p0.i32(ptr, ptr, i32, i1)
declare float @llvm.powi.f32.i32(float, i32)
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.sqrt.f32(float)
