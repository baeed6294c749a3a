; RUN: irpad opt -passes=sccp
; %low is below 16, so the test is always true, and the division needs no sign.

define i8 @third(i8 noundef %x) {
entry:
  %low = and i8 %x, 15
  %fits = icmp slt i8 %low, 100
  br i1 %fits, label %divide, label %fail

divide:
  %third = sdiv i8 %low, 3
  ret i8 %third

fail:
  ret i8 -1
}
