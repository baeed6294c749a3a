; RUN: irpad opt -passes='inject-printf<all>,igc-verify'
; Each access prints its address and type first.
; Try inject-printf<loads> or <stores> in the pipeline.
define spir_kernel void @scale(
    ptr addrspace(1) %pixels,
    ptr addrspace(2) %gain,
    i64 %id) {
entry:
  %at = getelementptr <2 x float>, ptr addrspace(1) %pixels, i64 %id
  %pixel = load <2 x float>, ptr addrspace(1) %at, align 8
  %factor = load <2 x float>, ptr addrspace(2) %gain, align 8
  %scaled = fmul <2 x float> %pixel, %factor
  store <2 x float> %scaled, ptr addrspace(1) %at, align 8
  ret void
}
