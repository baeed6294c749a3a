; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

define float @fsub_from_negative_zero(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

define float @fsub_negation(float %x, float %y) {
  %n = fneg float %y
  %r = fsub nnan float %x, %n
  ret float %r
}

define float @fadd_negation(float %x, float %y) {
  %n = fneg float %y
  %r = fadd float %n, %x
  ret float %r
}

define <2 x double> @fmul_by_minus_one(<2 x double> %x) {
  %r = fmul <2 x double> %x, splat (double -1.0)
  ret <2 x double> %r
}

define float @float_of_negations(float %x, float %y) {
  %a = fneg float %x
  %b = fneg float %y
  %r = fdiv float %a, %b
  ret float %r
}

define float @log2_of_half(float %x, float %y) {
  %h = fmul fast float 0.5, %y
  %l = call fast float @llvm.log2.f32(float %h)
  %r = fmul fast float %l, %x
  ret float %r
}

define float @log2_without_fast_math(float %x, float %y) {
  %h = fmul fast float %y, 0.5
  %l = call float @llvm.log2.f32(float %h)
  %r = fmul fast float %l, %x
  ret float %r
}

define float @fabs_of_negation(float %x) {
  %n = fneg float %x
  %r = call float @llvm.fabs.f32(float nofpclass(ninf) %n)
  ret float %r
}

define i1 @not_invertible(float %x, float %y) {
  %c = fcmp ninf olt float %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}

define i1 @simpler_to_the_right.float(float %x) {
  %c = fcmp ule float 1.0, %x
  ret i1 %c
}

define double @fpext_twice(half %x) {
  %f = fpext half %x to float
  %r = fpext float %f to double
  ret double %r
}

define float @convert_extension(i32 %x) {
  %w = zext i32 %x to i64
  %r = sitofp i64 %w to float
  ret float %r
}

define float @bitcast_twice(<2 x i16> %x) {
  %i = bitcast <2 x i16> %x to i32
  %r = bitcast i32 %i to float
  ret float %r
}
