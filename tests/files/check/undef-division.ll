; RUN: irpad check
; A signed division overflows if any value of its undef bits makes it, in either function.

define i2 @src_both(i2 %y) {
  %same = sdiv exact i2 %y, 1
  %some = and i2 undef, %same
  %r = sdiv i2 %some, %y
  ret i2 %r
}

define i2 @tgt_both(i2 %y) {
  %some = and i2 undef, %y
  %r = sdiv i2 %some, %y
  ret i2 %r
}

define i32 @src_divisor(i32 %x) {
  %odd = or i32 undef, 1
  %unused = freeze i32 undef
  %r = srem i32 %x, %odd
  ret i32 %r
}

define i32 @tgt_divisor(i32 %x) {
  %odd = or i32 undef, 1
  %r = srem i32 %x, %odd
  ret i32 %r
}

define i32 @src_only_later() {
  ret i32 undef
}

define i32 @tgt_only_later() {
  %r = sdiv i32 undef, -1
  ret i32 %r
}
