; The rewrites that fast-math flags name, and no others.

define float @regroups(float %a, float %b, float %c) {
  %s = fadd reassoc float %a, %b
  %r = fadd reassoc float %s, %c
  ret float %r
}
define float @regroups.proved(float %a, float %b, float %c) {
  %s = fadd reassoc float %b, %c
  %r = fadd reassoc float %a, %s
  ret float %r
}
define float @regroups.proved.dropped(float %a, float %b, float %c) {
  %s = fadd float %a, %c
  %r = fadd float %s, %b
  ret float %r
}
define float @regroups.suspect.operation(float %a, float %b, float %c) {
  %s = fsub reassoc float %b, %c
  %r = fadd reassoc float %a, %s
  ret float %r
}
define float @regroups.suspect.flag(float %a, float %b, float %c) {
  %s = fadd reassoc nnan float %b, %c
  %r = fadd reassoc float %a, %s
  ret float %r
}

define float @one_flag(float %a, float %b, float %c) {
  %s = fadd float %a, %b
  %r = fadd reassoc float %s, %c
  ret float %r
}
define float @one_flag.suspect(float %a, float %b, float %c) {
  %s = fadd float %b, %c
  %r = fadd float %a, %s
  ret float %r
}

define float @regroups_fast(float %a, float %b, float %c) {
  %s = fmul fast float %a, %b
  %r = fmul fast float %s, %c
  ret float %r
}
define float @regroups_fast.proved(float %a, float %b, float %c) {
  %s = fmul fast float %b, %c
  %r = fmul fast float %s, %a
  ret float %r
}
define float @regroups_fast.suspect(float %a, float %b, float %c) {
  %s = fmul fast float %b, %b
  %r = fmul fast float %s, %a
  ret float %r
}

define float @may_overflow(float %a, float %b, float %c) {
  %s = fmul reassoc ninf float %a, %b
  %r = fmul reassoc ninf float %s, %c
  ret float %r
}
define float @may_overflow.suspect(float %a, float %b, float %c) {
  %s = fmul ninf float %b, %c
  %r = fmul float %s, %a
  ret float %r
}

define float @factors(float %a, float %b, float %c) {
  %x = fmul reassoc nsz float %a, %c
  %y = fmul reassoc nsz float %b, %c
  %r = fsub reassoc nsz float %x, %y
  ret float %r
}
define float @factors.proved(float %a, float %b, float %c) {
  %d = fsub reassoc nsz float %a, %b
  %r = fmul reassoc nsz float %d, %c
  ret float %r
}
define float @factors.suspect(float %a, float %b, float %c) {
  %d = fsub reassoc nsz float %b, %a
  %r = fmul reassoc nsz float %d, %c
  ret float %r
}

define float @signed_zeros(float %a, float %b, float %c) {
  %x = fmul reassoc float %a, %c
  %y = fmul reassoc float %b, %c
  %r = fsub reassoc float %x, %y
  ret float %r
}
define float @signed_zeros.suspect(float %a, float %b, float %c) {
  %d = fsub float %a, %b
  %r = fmul float %d, %c
  ret float %r
}

define float @cancels(float %a, float %b) {
  %s = fadd reassoc nsz float %a, %b
  %r = fsub reassoc nsz float %s, %b
  ret float %r
}
define float @cancels.proved(float %a, float %b) {
  ret float %a
}
define float @cancels.suspect(float %a, float %b) {
  ret float %b
}

define float @constants(float %a) {
  %x = fmul reassoc float %a, 3.0
  %r = fmul reassoc float %x, 0x3FD5555560000000
  ret float %r
}
define float @constants.proved(float %a) {
  %r = fmul float %a, 1.0
  ret float %r
}
define float @constants.suspect(float %a) {
  %r = fmul float %a, 0x3FF0000020000000
  ret float %r
}

define float @folded(float %a) {
  %r = fmul reassoc float %a, 1.0
  ret float %r
}
define float @folded.suspect(float %a) {
  %x = fmul float %a, 3.0
  %r = fmul float %x, 0x3FD5555560000000
  ret float %r
}

define float @contracts(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  %r = fsub contract float %p, %c
  ret float %r
}
define float @contracts.proved(float %a, float %b, float %c) {
  %n = fneg float %c
  %r = call float @llvm.fma.f32(float %b, float %a, float %n)
  ret float %r
}
define float @contracts.suspect(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

define float @contracts_one(float %a, float %b, float %c) {
  %p = fmul float %a, %b
  %r = fadd contract float %p, %c
  ret float %r
}
define float @contracts_one.suspect(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

define float @only_contracts(float %a, float %b, float %c) {
  %s = fadd contract float %a, %b
  %r = fadd contract float %s, %c
  ret float %r
}
define float @only_contracts.suspect(float %a, float %b, float %c) {
  %s = fadd float %b, %c
  %r = fadd float %a, %s
  ret float %r
}

define float @divides(float %a, float %b) {
  %r = fdiv arcp float %a, %b
  ret float %r
}
define float @divides.proved(float %a, float %b) {
  %i = fdiv arcp float 1.0, %b
  %r = fmul arcp float %i, %a
  ret float %r
}
define float @divides.suspect(float %a, float %b) {
  %i = fdiv arcp float 1.0, %a
  %r = fmul arcp float %i, %b
  ret float %r
}

define float @thirds(float %a) {
  %r = fdiv arcp float %a, 3.0
  ret float %r
}
define float @thirds.proved(float %a) {
  %r = fmul arcp float %a, 0x3FD5555560000000
  ret float %r
}
define float @thirds.suspect(float %a) {
  %r = fmul float %a, 0x3FD5555540000000
  ret float %r
}

define float @no_reciprocal(float %a) {
  %r = fdiv contract float %a, 3.0
  ret float %r
}
define float @no_reciprocal.suspect(float %a) {
  %r = fmul float %a, 0x3FD5555560000000
  ret float %r
}

define float @divides_twice(float %a, float %b, float %c) {
  %q = fdiv arcp float %b, %c
  %r = fdiv arcp float %a, %q
  ret float %r
}
define float @divides_twice.proved(float %a, float %b, float %c) {
  %q = fdiv arcp float %c, %b
  %r = fmul arcp float %a, %q
  ret float %r
}
define float @divides_twice.suspect(float %a, float %b, float %c) {
  %q = fdiv arcp float %b, %c
  %r = fmul arcp float %a, %q
  ret float %r
}

define float @equal_operands(i32 %a, float %b) {
  %n = xor i32 %a, -1
  %i = add i32 %n, 1
  %x = bitcast i32 %i to float
  %r = fmul fast float %x, %b
  ret float %r
}
define float @equal_operands.proved(i32 %a, float %b) {
  %i = sub i32 0, %a
  %x = bitcast i32 %i to float
  %r = fmul fast float %b, %x
  ret float %r
}
define float @equal_operands.suspect(i32 %a, float %b) {
  %i = sub i32 1, %a
  %x = bitcast i32 %i to float
  %r = fmul fast float %b, %x
  ret float %r
}

define float @moves_sign(float %a, float %b) {
  %n = fneg float %a
  %r = fmul afn float %n, %b
  ret float %r
}
define float @moves_sign.proved(float %a, float %b) {
  %p = fmul afn float %a, %b
  %r = fneg float %p
  ret float %r
}
define float @moves_sign.suspect(float %a, float %b) {
  %r = fmul afn float %a, %b
  ret float %r
}

; The sign of a zero shows in a quotient that lacks `nsz`.
define float @shows_sign(float %a) {
  %r = fdiv float 1.0, %a
  ret float %r
}
define float @shows_sign.suspect(float %a) {
  %x = select nsz i1 true, float %a, float %a
  %r = fdiv float 1.0, %x
  ret float %r
}
