; RUN: irpad opt -passes=decompose-gla
; The "any" becomes an or of the lanes. The 2D sample (type 2) is projected
; (flag 1), so its two coordinates are divided by the third.

define i1 @any(<3 x i1> %v) {
  %any = call i1 @llvm.gla.any.v3i1(<3 x i1> %v)
  ret i1 %any
}

define <4 x float> @sample(i32 %sampler, <3 x float> %at) {
  %texel = call <4 x float> @llvm.gla.fTextureSample.v4f32.v3f32(
      i32 2, i32 %sampler, i32 1, <3 x float> %at)
  ret <4 x float> %texel
}

declare i1 @llvm.gla.any.v3i1(<3 x i1>)
declare <4 x float> @llvm.gla.fTextureSample.v4f32.v3f32(
    i32, i32, i32, <3 x float>)
