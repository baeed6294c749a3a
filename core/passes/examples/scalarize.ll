; RUN: irpad opt -passes=scalarize
; The load and the store keep their vectors. The shuffle leaves no trace, and
; the variable index becomes a select.
define float @axpy(ptr %p, <2 x float> %a, i32 noundef %i) {
  %x = load <2 x float>, ptr %p
  %swapped = shufflevector <2 x float> %x, <2 x float> poison,
                           <2 x i32> <i32 1, i32 0>
  %product = fmul fast <2 x float> %a, %swapped
  %size = call <2 x float> @llvm.fabs.v2f32(<2 x float> %product)
  store <2 x float> %size, ptr %p
  %chosen = extractelement <2 x float> %product, i32 %i
  ret float %chosen
}

declare <2 x float> @llvm.fabs.v2f32(<2 x float>)
