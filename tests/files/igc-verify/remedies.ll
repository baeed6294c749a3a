; RUN: irpad opt -passes=igc-verify -disable-output
; A finding names a pass only if that pass removes it.

define void @f(ptr %p, float %x) {
  %lowered = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  %kept = call float @llvm.asin.f32(float %x)
  store <17 x i8> zeroinitializer, ptr %p
  call void @external(<17 x i8> zeroinitializer)
  ret void
}

declare void @external(<17 x i8>)
