; RUN: irpad opt -passes=constprop
; Operations on constants, with their flags.

declare i8 @llvm.fshl.i8(i8, i8, i8)
declare i8 @llvm.ssub.sat.i8(i8, i8)
declare i8 @llvm.ctlz.i8(i8, i1)
declare i7 @llvm.bitreverse.i7(i7)
declare i32 @llvm.bswap.i32(i32)
declare i8 @llvm.vector.reduce.smax.v3i8(<3 x i8>)
declare float @llvm.sqrt.f32(float)

define i8 @wraps() {
  %r = add nuw i8 127, 1
  ret i8 %r
}

define i8 @overflows() {
  %r = add nsw i8 127, 1
  ret i8 %r
}

define <3 x i8> @lane_by_lane() {
  %r = lshr exact <3 x i8> <i8 8, i8 9, i8 8>, <i8 2, i8 2, i8 8>
  ret <3 x i8> %r
}

define i128 @wide() {
  %r = mul i128 18446744073709551615, 3
  ret i128 %r
}

define <4 x i8> @intrinsics() {
  %a = call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9)
  %b = call i8 @llvm.ssub.sat.i8(i8 -100, i8 100)
  %c = call i8 @llvm.ctlz.i8(i8 0, i1 false)
  %d = call i8 @llvm.vector.reduce.smax.v3i8(<3 x i8> <i8 -1, i8 7, i8 2>)
  %v0 = insertelement <4 x i8> poison, i8 %a, i32 0
  %v1 = insertelement <4 x i8> %v0, i8 %b, i32 1
  %v2 = insertelement <4 x i8> %v1, i8 %c, i32 2
  %v3 = insertelement <4 x i8> %v2, i8 %d, i32 3
  ret <4 x i8> %v3
}

define { i7, i32 } @reversed() {
  %a = call i7 @llvm.bitreverse.i7(i7 3)
  %b = call i32 @llvm.bswap.i32(i32 1)
  %s = insertvalue { i7, i32 } poison, i7 %a, 0
  %t = insertvalue { i7, i32 } %s, i32 %b, 1
  ret { i7, i32 } %t
}

define i32 @floats() {
  %a = sitofp i32 7 to float
  %b = fadd float %a, 2.0
  %c = call float @llvm.sqrt.f32(float %b)
  %d = fptosi float %c to i32
  ret i32 %d
}

define float @promised_finite() {
  %r = fdiv ninf float 1.0, 0.0
  ret float %r
}

define float @may_be_flushed() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul float 0x3810000000000000, 0.5
  ret float %r
}
