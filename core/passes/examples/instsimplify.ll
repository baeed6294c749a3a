; RUN: irpad opt -passes=instsimplify<remarks>
; Subtracting %y takes back the addition, and a byte is always below 256.
; The multiplication stays: a shift would be a new instruction.
define i32 @scale(i32 %x, i32 %y, i8 %byte) {
  %sum = add i32 %x, %y
  %back = sub i32 %sum, %y
  %wide = zext i8 %byte to i32
  %fits = icmp ult i32 %wide, 256
  %chosen = select i1 %fits, i32 %back, i32 0
  %scaled = mul i32 %chosen, 8
  ret i32 %scaled
}
