; RUN: irpad opt -passes=inline
; Both calls go, and @clamp with them. In the second, the
; constant argument decides the branch.
define internal i32 @clamp(i32 %x, i1 %signed) {
entry:
  br i1 %signed, label %floor, label %ceiling

floor:
  %negative = icmp slt i32 %x, 0
  %raised = select i1 %negative, i32 0, i32 %x
  ret i32 %raised

ceiling:
  %low = and i32 %x, 255
  ret i32 %low
}

define i32 @pixel(i32 %a, i32 %b, i1 %mode) {
entry:
  %first = call i32 @clamp(i32 %a, i1 %mode)
  %second = call i32 @clamp(i32 %b, i1 false)
  %sum = add i32 %first, %second
  ret i32 %sum
}
