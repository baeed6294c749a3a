; RUN: irpad opt -passes=expand-large-integers

; Five instructions.
define void @add(ptr %p, ptr %q) {
  %a = load i128, ptr %p, align 16
  %b = load i128, ptr %q, align 16
  %sum = add nsw i128 %a, %b
  store i128 %sum, ptr %p, align 16
  ret void
}

; The zero chunks fold away, and so does the low half.
define i64 @high_half(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

define void @halves(ptr %p, i64 %low, i64 %high) {
  %l = zext i64 %low to i128
  %h = zext i64 %high to i128
  %up = shl i128 %h, 64
  %both = or i128 %up, %l
  %masked = and i128 %both, 18446744073709551871
  store i128 %masked, ptr %p, align 8
  ret void
}

define i1 @less(ptr %p, ptr %q) {
  %a = load i96, ptr %p, align 8
  %b = load i96, ptr %q, align 8
  %less = icmp slt i96 %a, %b
  %negative = icmp slt i96 %a, 0
  %r = and i1 %less, %negative
  ret i1 %r
}

define void @shift(ptr %p, i64 %n) {
  %a = load i128, ptr %p, align 8
  %amount = zext i64 %n to i128
  %r = ashr i128 %a, %amount
  store i128 %r, ptr %p, align 8
  ret void
}

define i32 @lane(<4 x i32> %v) {
  %whole = bitcast <4 x i32> %v to i128
  %down = lshr i128 %whole, 96
  %r = trunc i128 %down to i32
  ret i32 %r
}

; An expansion reads an operand more than once, so it must not see undef.
define void @undefined(ptr %p, i64 %x) {
  %some = and i64 %x, undef
  %wide = sext i64 %some to i128
  %r = add i128 %wide, undef
  store i128 %r, ptr %p, align 8
  ret void
}
