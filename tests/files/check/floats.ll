; RUN: irpad check
; DIFFERS: all but two of the targets are wrong

; On small whole numbers no rewrite rounds, so the flags excuse nothing.
define float @src_fast(float %x, float %y) {
  %r = fadd fast float %x, %y
  ret float %r
}

define float @tgt_fast(float %x, float %y) {
  %r = fsub fast float %x, %y
  ret float %r
}

define float @src_regrouped(float %x, float %y, float %z) {
  %s = fadd fast float %x, %y
  %r = fadd fast float %s, %z
  ret float %r
}

define float @tgt_regrouped(float %x, float %y, float %z) {
  %s = fadd fast float %y, %z
  %r = fadd fast float %s, %x
  ret float %r
}

; Both sides are exact for some inputs on which they disagree, as the folded constant is rounded.
define float @src_folded(float %x) {
  %s = fadd reassoc float %x, 16777216.0
  %r = fadd reassoc float %s, 1.0
  ret float %r
}

define float @tgt_folded(float %x) {
  %r = fadd reassoc float %x, 16777216.0
  ret float %r
}

define float @src_added_nsz(float %x) {
  %r = fmul float %x, 2.0
  ret float %r
}

define float @tgt_added_nsz(float %x) {
  %r = fmul nsz float %x, 2.0
  ret float %r
}

define float @src_compares_nsz(float %x, float %y) {
  %same = fcmp nsz oeq float %x, %y
  %r = select i1 %same, float %x, float %y
  ret float %r
}

define float @tgt_compares_nsz(float %x, float %y) {
  ret float %y
}

; The NaN that the subtraction makes is not the one that is returned.
define float @src_passed_nan(float %x) {
  %negated = fsub float 0.0, %x
  %keeps = fcmp ugt float %x, 0.0
  %r = select i1 %keeps, float %x, float %negated
  ret float %r
}

define float @tgt_passed_nan(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

define i1 @src_one_input(float %x) {
  %product = fmul float %x, 7.0
  %r = fcmp oeq float %product, 86415.0
  ret i1 %r
}

define i1 @tgt_one_input(float %x) {
  ret i1 false
}
