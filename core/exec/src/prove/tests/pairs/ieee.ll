; Floating point, bit for bit.

define double @doubles(double %a) {
  %r = fmul double %a, 2.0
  ret double %r
}
define double @doubles.proved(double %a) {
  %r = fadd double %a, %a
  ret double %r
}
define double @doubles.suspect(double %a) {
  %r = fadd double %a, 2.0
  ret double %r
}

define half @triples(half %a) {
  %r = fmul half %a, 3.0
  ret half %r
}
define half @triples.proved(half %a) {
  %d = fadd half %a, %a
  %r = fadd half %d, %a
  ret half %r
}
define half @triples.suspect(half %a) {
  %d = fmul half %a, 4.0
  %r = fsub half %d, %a
  ret half %r
}

define float @adds_zero(float %a) {
  %r = fadd float %a, 0.0
  ret float %r
}
define float @adds_zero.proved(float %a) {
  %r = fsub float %a, -0.0
  ret float %r
}
define float @adds_zero.suspect(float %a) {
  ret float %a
}

define float @adds_any_zero(float %a) {
  %r = fadd nsz float %a, 0.0
  ret float %r
}
define float @adds_any_zero.proved(float %a) {
  ret float %a
}

define float @adds_negative_zero(float %a) {
  %r = fadd float %a, -0.0
  ret float %r
}
define float @adds_negative_zero.proved(float %a) {
  ret float %a
}

define float @keeps(float %a) {
  ret float %a
}
define float @keeps.suspect.nan(float %a) {
  %r = fmul float %a, 1.0
  ret float %r
}

define float @quarters(float %a) {
  %r = fdiv float %a, 4.0
  ret float %r
}
define float @quarters.proved(float %a) {
  %r = fmul float %a, 0.25
  ret float %r
}

define float @thirds(float %a) {
  %r = fdiv float %a, 3.0
  ret float %r
}
define float @thirds.suspect(float %a) {
  %r = fmul float %a, 0x3FD5555560000000
  ret float %r
}

define float @negates_factors(float %a, float %b) {
  %x = fneg float %a
  %y = fneg float %b
  %r = fmul float %x, %y
  ret float %r
}
define float @negates_factors.proved(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}
define float @negates_factors.suspect(float %a, float %b) {
  %x = fneg float %a
  %r = fmul float %x, %b
  ret float %r
}

define float @negates_difference(float %a, float %b) {
  %d = fsub float %a, %b
  %r = fneg float %d
  ret float %r
}
define float @negates_difference.suspect(float %a, float %b) {
  %r = fsub float %b, %a
  ret float %r
}

define half @negates_any_difference(half %a, half %b) {
  %d = fsub half %a, %b
  %r = fneg nsz half %d
  ret half %r
}
define half @negates_any_difference.proved(half %a, half %b) {
  %r = fsub half %b, %a
  ret half %r
}

define float @cancels(float %a) {
  %r = fsub nnan float %a, %a
  ret float %r
}
define float @cancels.proved(float %a) {
  ret float 0.0
}
define float @cancels.suspect(float %a) {
  ret float -0.0
}

define float @widens(float %a, float %b) {
  %x = fpext float %a to double
  %y = fpext float %b to double
  %q = fdiv double %x, %y
  %r = fptrunc double %q to float
  ret float %r
}
define float @widens.proved(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

define float @widens_one(float %a, double %b) {
  %x = fpext float %a to double
  %s = fadd double %x, %b
  %r = fptrunc double %s to float
  ret float %r
}
define float @widens_one.suspect(float %a, double %b) {
  %y = fptrunc double %b to float
  %r = fadd float %a, %y
  ret float %r
}

define half @rounds_once(double %a) {
  %r = fptrunc double %a to half
  ret half %r
}
define half @rounds_once.suspect(double %a) {
  %x = fptrunc double %a to float
  %r = fptrunc float %x to half
  ret half %r
}

define float @fuses(float %a, float %b) {
  %r = call float @llvm.fma.f32(float %a, float %b, float -0.0)
  ret float %r
}
define float @fuses.proved(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}

define float @fuses_positive(float %a, float %b) {
  %r = call float @llvm.fma.f32(float %a, float %b, float 0.0)
  ret float %r
}
define float @fuses_positive.suspect(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}

define float @may_fuse(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}
define float @may_fuse.proved(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

define float @must_fuse(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}
define float @must_fuse.suspect(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

define i32 @round_trip(i32 %a) {
  ret i32 %a
}
define i32 @round_trip.proved(i32 %a) {
  %x = sitofp i32 %a to double
  %r = fptosi double %x to i32
  ret i32 %r
}
define i32 @round_trip.suspect(i32 %a) {
  %x = sitofp i32 %a to float
  %r = fptosi float %x to i32
  ret i32 %r
}

define i8 @saturates(float %a) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %a)
  ret i8 %r
}
define i8 @saturates.proved(float %a) {
  %low = call float @llvm.maximumnum.f32(float %a, float -128.0)
  %high = call float @llvm.minimumnum.f32(float %low, float 127.0)
  %int = fptosi float %high to i8
  %nan = fcmp uno float %a, %a
  %r = select i1 %nan, i8 0, i8 %int
  ret i8 %r
}
define i8 @saturates.suspect(float %a) {
  %low = call float @llvm.maximumnum.f32(float %a, float -128.0)
  %high = call float @llvm.minimumnum.f32(float %low, float 127.0)
  %r = fptosi float %high to i8
  ret i8 %r
}

define float @floors(float %a) {
  %n = fneg float %a
  %f = call float @llvm.floor.f32(float %n)
  %r = fneg float %f
  ret float %r
}
define float @floors.proved(float %a) {
  %r = call float @llvm.ceil.f32(float %a)
  ret float %r
}
define float @floors.suspect(float %a) {
  %r = call float @llvm.trunc.f32(float %a)
  ret float %r
}

define i1 @root_is_negative(float %a) {
  %s = call float @llvm.sqrt.f32(float %a)
  %r = fcmp olt float %s, 0.0
  ret i1 %r
}
define i1 @root_is_negative.proved(float %a) {
  ret i1 false
}
define i1 @root_is_negative.suspect(float %a) {
  %r = fcmp olt float %a, 0.0
  ret i1 %r
}

define float @least(float %a, float %b) {
  %r = call nnan float @llvm.minimum.f32(float %a, float %b)
  ret float %r
}
define float @least.proved(float %a, float %b) {
  %r = call float @llvm.minimumnum.f32(float %b, float %a)
  ret float %r
}
define float @least.suspect.zeros(float %a, float %b) {
  %c = fcmp olt float %a, %b
  %r = select i1 %c, float %a, float %b
  ret float %r
}

define float @least_of_any_zero(float %a, float %b) {
  %r = call nnan nsz float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}
define float @least_of_any_zero.proved(float %a, float %b) {
  %c = fcmp olt float %a, %b
  %r = select i1 %c, float %a, float %b
  ret float %r
}

define float @least_number(float %a, float %b) {
  %r = call float @llvm.minimumnum.f32(float %a, float %b)
  ret float %r
}
define float @least_number.suspect.signalling(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

define i1 @flushes(float %a) "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}
define i1 @flushes.proved(float %a) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %a, i32 240)
  ret i1 %r
}
define i1 @flushes.suspect(float %a) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %a, i32 96)
  ret i1 %r
}
define i1 @flushes.unknown(float %a) "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float %a, 0.0
  ret i1 %r
}
