; RUN: irpad check --budget=4000000
; DIFFERS: most of these targets are wrong on purpose.
; Where the source has a choice, it differs only if no choice matches.

define i8 @src_matched() {
  %f = freeze i8 poison
  ret i8 %f
}

define i8 @tgt_matched() {
  ret i8 77
}

define i4 @src_no_choice_matches() {
  %f = freeze i4 poison
  %r = add i4 %f, %f
  ret i4 %r
}

define i4 @tgt_no_choice_matches() {
  ret i4 3
}

define i64 @src_too_many_choices() {
  %f = freeze i64 poison
  %r = add i64 %f, %f
  ret i64 %r
}

define i64 @tgt_too_many_choices() {
  ret i64 3
}

define <2 x i64> @src_choice_is_elsewhere() {
  %f = freeze i64 poison
  %r = insertelement <2 x i64> zeroinitializer, i64 %f, i32 0
  ret <2 x i64> %r
}

define <2 x i64> @tgt_choice_is_elsewhere() {
  ret <2 x i64> <i64 0, i64 1>
}

define i8 @src_later_choice() {
  ret i8 0
}

define i8 @tgt_later_choice() {
  %f = freeze i8 poison
  ret i8 %f
}

define i8 @src_undef_bits() {
  %r = and i8 undef, 15
  ret i8 %r
}

define i8 @tgt_undef_bits() {
  ret i8 16
}

define float @src_nan_payload(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}

define float @tgt_nan_payload(float %x, float %y) {
  %r = fadd float %y, %x
  ret float %r
}

define float @src_fast_math(float %x) {
  %r = fdiv arcp float %x, 3.0
  ret float %r
}

define float @tgt_fast_math(float %x) {
  %r = fmul float %x, 0x3FD5555560000000
  ret float %r
}

define i64 @src_address() {
  %p = alloca i8
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

define i64 @tgt_address() {
  ret i64 4096
}
