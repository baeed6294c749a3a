; RUN: irpad opt -passes=promote-integers

; Padding is cleared or sign-filled only for the operations that see it.
define i32 @padding(i32 %a, i32 %b) {
  %x = trunc i32 %a to i24
  %y = trunc i32 %b to i24
  %sum = add nuw i24 %x, %y
  %half = lshr i24 %sum, 1
  %third = udiv i24 %half, 3
  %signed = sdiv i24 %sum, %third
  %r = zext i24 %signed to i32
  ret i32 %r
}

define i32 @truncated_switch(i32 %a) {
  %x = trunc i32 %a to i2
  switch i2 %x, label %other [ i2 -1, label %three ]
three:
  ret i32 3
other:
  ret i32 0
}

define i1 @packed_table(i32 %index) {
  %i = trunc i32 %index to i11
  %shifted = lshr i11 -731, %i
  %bit = trunc i11 %shifted to i1
  ret i1 %bit
}

; Freezing poison may set the padding too.
define i32 @frozen(i8 %a) {
  %x = zext i8 %a to i24
  %f = freeze i24 %x
  %r = zext i24 %f to i32
  ret i32 %r
}

define i128 @beside_a_wide_integer(i128 %a) {
  %x = trunc i128 %a to i33
  %zeros = call i33 @llvm.ctlz.i33(i33 %x, i1 true)
  %r = zext i33 %zeros to i128
  ret i128 %r
}

declare i33 @llvm.ctlz.i33(i33, i1)
