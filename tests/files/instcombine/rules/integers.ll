; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it. Random instances of
; these patterns seldom meet their conditions.

define i8 @add_disjoint(i8 %x, i8 %y) {
  %a = shl i8 %x, 4
  %b = lshr i8 %y, 4
  %r = add i8 %a, %b
  ret i8 %r
}

define i8 @or_disjoint(i8 %x, i8 %y) {
  %a = shl i8 %x, 4
  %b = lshr i8 %y, 4
  %r = or i8 %a, %b
  ret i8 %r
}

define i8 @and_impossible_bits(i8 %x) {
  %a = lshr i8 %x, 4
  %r = and i8 %a, 53
  ret i8 %r
}

define i1 @logic_of_ranges(i8 %x) {
  %a = icmp sgt i8 %x, -4
  %b = icmp slt i8 %x, 100
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @select_both_ranges(i8 %x) {
  %a = icmp sgt i8 %x, 4
  %sum = add nsw i8 %x, 3
  %b = icmp ult i8 %sum, 100
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

define i1 @select_either_range(i8 %x) {
  %a = icmp eq i8 %x, -1
  %b = icmp eq i8 %x, 0
  %r = select i1 %a, i1 true, i1 %b
  ret i1 %r
}

define i8 @or_of_selections(i1 %b, i8 %x, i8 %y) {
  %mask = sext i1 %b to i8
  %rest = xor i8 %mask, -1
  %v = and i8 %x, %mask
  %w = and i8 %y, %rest
  %r = or i8 %v, %w
  ret i8 %r
}

define i1 @equal_only_bit(i8 %x) {
  %a = and i8 %x, 4
  %r = icmp eq i8 %a, 4
  ret i1 %r
}

define i8 @trunc_expression(i8 %x, i8 %y, i1 %c) {
  %a = sext i8 %x to i32
  %b = zext i8 %y to i32
  %half = ashr i32 %a, 1
  %sum = add nsw i32 %half, %b
  %s = select i1 %c, i32 %sum, i32 300
  %r = trunc i32 %s to i8
  ret i8 %r
}

define i8 @trunc_without_wrap(i32 %x) {
  %a = lshr exact i32 %x, 25
  %r = trunc nuw i32 %a to i8
  ret i8 %r
}

define i8 @zext_bit_test(i8 %x) {
  %a = and i8 %x, 4
  %c = icmp ne i8 %a, 0
  %r = zext i1 %c to i8
  ret i8 %r
}

define i32 @zext_non_negative(i8 %x) {
  %a = lshr i8 %x, 1
  %r = zext i8 %a to i32
  ret i32 %r
}

define i32 @ashr_to_sext(i8 %x) {
  %a = zext i8 %x to i32
  %b = shl i32 %a, 24
  %r = ashr i32 %b, 24
  ret i32 %r
}
