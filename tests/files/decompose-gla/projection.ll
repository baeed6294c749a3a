; RUN: irpad opt -passes='decompose-gla<projection>'

; One coordinate is kept, as a scalar. The depth is divided too, and only bit 0 of 0x1809 goes.
define float @shadow(i32 %s, <4 x float> %at, float %z) {
  %r = call float @llvm.gla.fTextureSampleLodRefZOffset.f32.v4f32.i32(i32 1, i32 %s, i32 6153, <4 x float> %at, float 0.0, float %z, i32 1)
  ret float %r
}

; Not projected; cube; arrayed; no lane to divide by; integer.
define void @stay(i32 %s, <3 x float> %at) {
  call <4 x float> @llvm.gla.fTextureSample.v4f32.v3f32(i32 3, i32 %s, i32 0, <3 x float> %at)
  call <4 x float> @llvm.gla.fTextureSample.v4f32.v3f32(i32 4, i32 %s, i32 1, <3 x float> %at)
  call <4 x float> @llvm.gla.fTextureSample.v4f32.v3f32(i32 1, i32 %s, i32 17, <3 x float> %at)
  call <4 x float> @llvm.gla.fTextureSample.v4f32.v3f32(i32 3, i32 %s, i32 1, <3 x float> %at)
  call <4 x i32> @llvm.gla.textureSample.v4i32.v3f32(i32 2, i32 %s, i32 1, <3 x float> %at)
  ret void
}

declare float @llvm.gla.fTextureSampleLodRefZOffset.f32.v4f32.i32(i32, i32, i32, <4 x float>, float, float, i32) nounwind readnone
declare <4 x float> @llvm.gla.fTextureSample.v4f32.v3f32(i32, i32, i32, <3 x float>)
declare <4 x i32> @llvm.gla.textureSample.v4i32.v3f32(i32, i32, i32, <3 x float>)
