; RUN: irpad opt -passes='gen-legalize,igc-verify<strict>'
; An fmuladd, an i128 and an i24, which the Gen verifier would
; each refuse. Every step removes one kind of finding.
target triple = "spir64-unknown-unknown"

define spir_kernel void @mix(ptr addrspace(1) %out, float %x, i64 %seed) {
entry:
  %y = call float @llvm.fmuladd.f32(float %x, float %x, float 1.0)
  %wide = zext i64 %seed to i128
  %moved = shl i128 %wide, 40
  %high = lshr i128 %moved, 64
  %index = trunc i128 %high to i24
  %slot = getelementptr float, ptr addrspace(1) %out, i24 %index
  store float %y, ptr addrspace(1) %slot, align 4
  ret void
}

declare float @llvm.fmuladd.f32(float, float, float)
