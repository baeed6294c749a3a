; RUN: irpad opt -passes='igc-verify<strict>'
; Valid LLVM IR that Gen cannot run. IGC stops at the first
; bad instruction; irpad lists them all, with the pass that
; removes each where there is one.
target triple = "spir64-unknown-unknown"

define spir_kernel void @shade(
    float addrspace(1)* %out,
    <24 x i8> addrspace(1)* %tile,
    i32 addrspace(1)* %hits,
    i64 %seed) {
entry:
  %lane = call i16 @llvm.genx.GenISA.simdLaneId()
  %x = uitofp i16 %lane to float
  %y = call float @llvm.fmuladd.f32(float %x, float %x, float 1.0)
  store <24 x i8> zeroinitializer, <24 x i8> addrspace(1)* %tile
  %old = atomicrmw add i32 addrspace(1)* %hits, i32 1 monotonic
  %wide = zext i64 %seed to i128
  %moved = shl i128 %wide, 40
  %index = trunc i128 %moved to i64
  %slot = getelementptr float, float addrspace(1)* %out, i64 %index
  store float %y, float addrspace(1)* %slot, align 4
  ret void
}

declare i16 @llvm.genx.GenISA.simdLaneId()
declare float @llvm.fmuladd.f32(float, float, float)
