; RUN: irpad opt -passes=instcombine
; With fast-math, x * log2(y * 0.5) becomes x * log2(y) - x.

define float @scaled_log(float %x, float %y) {
  %half = fmul fast float %y, 0.5
  %log = call fast float @llvm.log2.f32(float %half)
  %product = fmul fast float %x, %log
  ret float %product
}

declare float @llvm.log2.f32(float)
