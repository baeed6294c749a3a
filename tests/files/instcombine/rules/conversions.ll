; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

define half @fsub_constant(half %x) {
  %r = fsub half %x, 1.0
  ret half %r
}

define half @float_negation_by_constant(half %x) {
  %n = fneg half %x
  %r = fmul half %n, 3.0
  ret half %r
}

define half @fsub_difference(half %x, half %y) {
  %d = fsub half %x, %y
  %r = fsub half 1.0, %d
  ret half %r
}

define half @fdiv_by_power_of_two(half %x) {
  %r = fdiv half %x, 4.0
  ret half %r
}

define half @negate_by_constant(half %x) {
  %m = fmul half %x, 3.0
  %r = fneg half %m
  ret half %r
}

define i1 @fcmp_with_itself(float %x) {
  %r = fcmp une float %x, %x
  ret i1 %r
}

define i1 @fcmp_of_extensions(half %x) {
  %wide = fpext half %x to float
  %r = fcmp olt float %wide, 2.0
  ret i1 %r
}

define float @fabs_of_copied_sign(float %x, float %y) {
  %s = call float @llvm.copysign.f32(float %x, float %y)
  %r = call float @llvm.fabs.f32(float %s)
  ret float %r
}

define i32 @and_clears_float_sign(float %x) {
  %bits = bitcast float %x to i32
  %r = and i32 %bits, 2147483647
  ret i32 %r
}

define i32 @xor_flips_float_sign(float %x) {
  %bits = bitcast float %x to i32
  %r = xor i32 %bits, -2147483648
  ret i32 %r
}

define float @convert_non_negative(i8 %x) {
  %low = and i8 %x, 7
  %r = sitofp i8 %low to float
  ret float %r
}

define float @convert_without_sign(i8 %x) {
  %low = and i8 %x, 7
  %r = uitofp i8 %low to float
  ret float %r
}

define i16 @convert_back(i8 %x) {
  %f = sitofp i8 %x to float
  %r = fptosi float %f to i16
  ret i16 %r
}

define double @convert_exact_number(i8 %x) {
  %f = sitofp i8 %x to float
  %r = fpext float %f to double
  ret double %r
}
