; RUN: irpad opt -passes=bdce<remarks>
; Only the low byte is returned. The product is shifted out of it, the mask
; leaves it whole, and no copy of the sign reaches it.
define i8 @low_byte(i32 %x, i32 %y, i16 %z) {
  %product = mul i32 %x, %y
  %high = shl i32 %product, 8
  %wide = sext i16 %z to i32
  %masked = and i32 %wide, 4095
  %sum = add nsw i32 %high, %masked
  %low = trunc i32 %sum to i8
  ret i8 %low
}
