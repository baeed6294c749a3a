; RUN: irpad opt -passes=bdce
; Flags that spoke of the old bits go. A bit that a flag checks is demanded.

define i8 @flags_go(i32 %x, i32 %y) {
  %masked = and i32 %x, 255
  %sum = add nuw i32 %masked, %y
  %r = trunc nuw i32 %sum to i8
  ret i8 %r
}

define i32 @exact_looks_at_low_bits(i32 %x) {
  %masked = and i32 %x, -4
  %r = lshr exact i32 %masked, 2
  ret i32 %r
}

define i32 @sign_is_demanded(i8 %x) {
  %wide = sext i8 %x to i32
  %r = and i32 %wide, 256
  ret i32 %r
}

define i8 @round_a_loop(i32 %x, i1 %c) {
entry:
  %high = shl i32 %x, 16
  br label %loop

loop:
  %value = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = xor i32 %value, %high
  br i1 %c, label %loop, label %exit

exit:
  %r = trunc i32 %next to i8
  ret i8 %r
}
