; RUN: irpad opt -passes=reassociate
; The two constants meet, %z cancels, and %x is taken out of both products.
define i32 @polynomial(i32 %x, i32 %y, i32 %z, i32 %w) {
  %xy = mul i32 %x, %y
  %xw = mul i32 %w, %x
  %a = add i32 %xy, 5
  %b = add i32 %a, %z
  %c = add i32 %b, %xw
  %d = sub i32 %c, %z
  %result = add i32 %d, 7
  ret i32 %result
}
