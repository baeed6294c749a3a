; RUN: irpad opt -passes=instcombine
; Results that exist already, and lookalikes whose results do not.

define i8 @sum_taken_back(i8 %x, i8 %y) {
  %sum = add i8 %y, %x
  %r = sub i8 %sum, %y
  ret i8 %r
}

define i8 @exact_product(i8 %x, i8 %y) {
  %product = mul nsw i8 %x, %y
  %r = sdiv i8 %product, %y
  ret i8 %r
}

define i8 @product_may_wrap(i8 %x, i8 %y) {
  %product = mul nuw i8 %x, %y
  %r = sdiv i8 %product, %y
  ret i8 %r
}

define i1 @remainder_is_small(i8 %x) {
  %rest = srem i8 %x, 5
  %r = icmp sgt i8 %rest, -5
  ret i1 %r
}

define i1 @implied(i8 %x) {
  %tight = icmp ult i8 %x, 4
  %loose = icmp slt i8 %x, 9
  %r = and i1 %loose, %tight
  ret i1 %r
}

define i8 @undef_arm_of_a_defined_value(i1 %c, i8 noundef %x) {
  %r = select i1 %c, i8 undef, i8 %x
  ret i8 %r
}

define i8 @undef_is_not_poison(i1 %c, i8 %x) {
  %r = select i1 %c, i8 undef, i8 %x
  ret i8 %r
}

define float @negative_zero_is_neutral(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}

define float @positive_zero_is_not(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

define i8 @does_not_dominate(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  %quotient = udiv i8 %x, %y
  br label %join
join:
  %r = phi i8 [ %quotient, %side ], [ poison, %entry ]
  ret i8 %r
}
