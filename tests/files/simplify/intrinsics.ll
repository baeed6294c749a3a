; RUN: irpad opt -passes=constprop

declare void @ints(...)

define void @saturates() {
  %high = call i8 @llvm.fptosi.sat.i8.f32(float 300.5)
  %low = call i8 @llvm.fptosi.sat.i8.f32(float 0xFFF0000000000000)
  %nan = call i8 @llvm.fptosi.sat.i8.f32(float 0x7FF8000000000000)
  %lanes = call <2 x i8> @llvm.fptoui.sat.v2i8.v2f32(<2 x float> <float -3.5, float 200.75>)
  call void (...) @ints(i8 %high, i8 %low, i8 %nan, <2 x i8> %lanes)
  ret void
}

define { double, i32 } @two_results() {
  %r = call { double, i32 } @llvm.frexp.f64.i32(double -12.0)
  ret { double, i32 } %r
}

; The first is exact. The second may be rounded either way, and the third be anything.
define void @left_open() {
  %exact = call i8 @llvm.smul.fix.i8(i8 -3, i8 4, i32 1)
  %inexact = call i8 @llvm.smul.fix.i8(i8 -3, i8 3, i32 1)
  %any = call i32 @llvm.lround.i32.f64(double 1.0e30)
  call void (...) @ints(i8 %exact, i8 %inexact, i32 %any)
  ret void
}
