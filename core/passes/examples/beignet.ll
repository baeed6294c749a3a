; RUN: irpad opt -passes=beignet
; Unoptimised code with a private array, a helper, a vector and
; a switch. Walk through the steps to see each of them go.
target triple = "spir64-unknown-unknown"

define internal float @weight(i32 %mode) {
entry:
  switch i32 %mode, label %plain [
    i32 1, label %dim
    i32 2, label %bright
    i32 3, label %bright
  ]
dim:
  ret float 0.5
bright:
  ret float 2.0
plain:
  ret float 1.0
}

define spir_kernel void @scale(ptr addrspace(1) %data, i64 %i, i32 %mode) {
entry:
  %pair = alloca [2 x float], align 8
  %at = getelementptr <2 x float>, ptr addrspace(1) %data, i64 %i
  %old = load <2 x float>, ptr addrspace(1) %at, align 8
  %factor = call float @weight(i32 %mode)
  store float %factor, ptr %pair, align 8
  %second = getelementptr [2 x float], ptr %pair, i64 0, i64 1
  store float 3.0, ptr %second, align 4
  %factors = load <2 x float>, ptr %pair, align 8
  %new = fmul <2 x float> %old, %factors
  store <2 x float> %new, ptr addrspace(1) %at, align 8
  ret void
}
