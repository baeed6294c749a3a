; RUN: irpad opt -passes=reassociate
; Trees of one operation are regrouped. Shared nodes, conditions and strict floats are not.

define i8 @constants_meet(i8 %x, i8 %y) {
  %a = add nsw i8 %x, 100
  %b = add nsw i8 %a, %y
  %r = add nsw i8 %b, 100
  ret i8 %r
}

define i8 @cancels(i8 %x, i8 %y, i8 %z) {
  %a = add i8 %x, %y
  %b = add i8 %y, %z
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @repeats(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %b = shl i8 %x, 2
  %c = add i8 %a, %b
  %r = add i8 %c, %x
  ret i8 %r
}

define i8 @fourth_power(i8 %x) {
  %a = mul i8 %x, %x
  %b = mul i8 %a, %x
  %r = mul i8 %b, %x
  ret i8 %r
}

define i8 @logic(i8 %x, i8 %y) {
  %a = xor i8 %x, %y
  %b = xor i8 %a, %x
  %not = xor i8 %x, -1
  %c = and i8 %x, %y
  %d = and i8 %c, %not
  %r = or i8 %b, %d
  ret i8 %r
}

define i8 @shared(i8 %x, ptr %p) {
  %a = add i8 %x, 1
  store i8 %a, ptr %p
  %r = add i8 %a, 2
  ret i8 %r
}

define float @strict(float %x) {
  %a = fadd float %x, 1.0
  %r = fadd float %a, 2.0
  ret float %r
}
