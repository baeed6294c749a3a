define float @negates(float %x) {
  %r = fneg float %x
  ret float %r
}
define float @negates.proved(float %x) {
  %bits = bitcast float %x to i32
  %flipped = xor i32 %bits, -2147483648
  %r = bitcast i32 %flipped to float
  ret float %r
}
define float @negates.suspect(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

define i1 @is_nan(half %x) {
  %r = fcmp uno half %x, 0.0
  ret i1 %r
}
define i1 @is_nan.proved(half %x) {
  %r = call i1 @llvm.is.fpclass.f16(half %x, i32 3)
  ret i1 %r
}
define i1 @is_nan.suspect(half %x) {
  %r = call i1 @llvm.is.fpclass.f16(half %x, i32 2)
  ret i1 %r
}

define i1 @is_below_zero(double %x) {
  %r = fcmp olt double %x, 0.0
  ret i1 %r
}
define i1 @is_below_zero.proved(double %x) {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 28)
  ret i1 %r
}
define i1 @is_below_zero.suspect.zero(double %x) {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 60)
  ret i1 %r
}

define float @adds(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}
define float @adds.proved(float %a, float %b) {
  %r = fadd float %b, %a
  ret float %r
}
define float @adds.suspect.operation(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}
define float @adds.suspect.nnan(float %a, float %b) {
  %r = fadd nnan float %a, %b
  ret float %r
}
define float @adds.suspect.ninf(float %a, float %b) {
  %r = fadd ninf float %a, %b
  ret float %r
}
define float @adds.suspect.nsz(float %a, float %b) {
  %r = fadd nsz float %a, %b
  ret float %r
}
define float @adds.suspect.reassoc(float %a, float %b) {
  %r = fadd reassoc float %a, %b
  ret float %r
}
define nofpclass(inf) float @adds.suspect.class(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}
define float @adds.unknown.accuracy(float %a, float %b) {
  %r = fadd float %a, %b, !fpmath !{float 2.5}
  ret float %r
}
define float @adds.suspect.mode(float %a, float %b) "denormal-fp-math"="preserve-sign" {
  %r = fadd float %a, %b
  ret float %r
}

define float @fast(float %a, float %b) {
  %r = fdiv fast float %a, %b
  ret float %r
}
define float @fast.proved.kept(float %a, float %b) {
  %r = fdiv fast float %a, %b
  ret float %r
}
define float @fast.proved.dropped(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}
define float @fast.suspect(float %a, float %b) {
  %r = fdiv fast float %b, %a
  ret float %r
}

; Two operations may give two different NaNs.
define <2 x float> @once(float %a) {
  %x = fmul float %a, %a
  %v = insertelement <2 x float> poison, float %x, i32 0
  %r = insertelement <2 x float> %v, float %x, i32 1
  ret <2 x float> %r
}
define <2 x float> @once.suspect(float %a) {
  %x = fmul float %a, %a
  %y = fmul float %a, %a
  %v = insertelement <2 x float> poison, float %x, i32 0
  %r = insertelement <2 x float> %v, float %y, i32 1
  ret <2 x float> %r
}

define float @nan() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @nan.proved() {
  ret float 0xFFF8000000000000
}
define float @nan.suspect.payload() {
  ret float 0x7FFC000000000000
}

define i32 @folds() {
  %x = sitofp i8 -7 to half
  %y = fpext half %x to double
  %z = fmul double %y, 1.5
  %r = fptosi double %z to i32
  ret i32 %r
}
define i32 @folds.proved() {
  ret i32 -10
}
define i32 @folds.suspect() {
  ret i32 -11
}

define float @largest() {
  %r = call float @llvm.maxnum.f32(float -1.0, float -2.0)
  ret float %r
}
define float @largest.proved() {
  ret float -1.0
}
define float @largest.suspect() {
  %r = call float @llvm.minnum.f32(float -1.0, float -2.0)
  ret float %r
}
