; RUN: irpad opt -passes=expand-large-integers

; One helper for the width, and one call for the quotient and the remainder.
define void @both(ptr %p, ptr %q) {
  %a = load i128, ptr %p, align 8
  %b = load i128, ptr %q, align 8
  %quotient = udiv i128 %a, %b
  %remainder = urem i128 %a, %b
  store i128 %quotient, ptr %p, align 8
  store i128 %remainder, ptr %q, align 8
  ret void
}

define void @without_a_helper(ptr %p, i64 %a, i64 %b) {
  %x = zext i64 %a to i256
  %y = zext i64 %b to i256
  %small = udiv i256 %x, %y
  %r = urem i256 %small, 1024
  %low = trunc i256 %r to i64
  store i64 %low, ptr %p, align 8
  ret void
}
