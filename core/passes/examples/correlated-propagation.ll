; RUN: irpad opt -passes=correlated-propagation
; Below the branch, %x is less than 100. So it is not negative, the division
; fits in a byte, and the sum cannot wrap.

define i64 @small(i32 %x) {
entry:
  %is_small = icmp ult i32 %x, 100
  br i1 %is_small, label %small, label %large

small:
  %is_negative = icmp slt i32 %x, 0
  %tens = sdiv i32 %x, 10
  %next = add i32 %tens, 1
  %chosen = select i1 %is_negative, i32 0, i32 %next
  %wide = sext i32 %chosen to i64
  ret i64 %wide

large:
  ret i64 -1
}
