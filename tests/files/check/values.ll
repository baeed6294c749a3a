; RUN: irpad check --budget=5000000
; Results, poison and undefined behaviour.

define i32 @src_double(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}

define i32 @tgt_double(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @src_added_flag(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @tgt_added_flag(i32 %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}

define i1 @src_needle(i64 %x) {
  %m = mul i64 %x, 3
  %r = icmp eq i64 %m, 123456789012
  ret i1 %r
}

define i1 @tgt_needle(i64 %x) {
  ret i1 false
}

define <2 x i1> @src_poison_lane(<2 x i1> %c, <2 x i1> %x) {
  %r = select <2 x i1> %c, <2 x i1> %x, <2 x i1> zeroinitializer
  ret <2 x i1> %r
}

define <2 x i1> @tgt_poison_lane(<2 x i1> %c, <2 x i1> %x) {
  %r = and <2 x i1> %c, %x
  ret <2 x i1> %r
}

define i8 @src_division(i8 %x) {
  ret i8 0
}

define i8 @tgt_division(i8 %x) {
  %q = udiv i8 1, %x
  ret i8 0
}

define float @src_negative_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

define float @tgt_negative_zero(float %x) {
  ret float %x
}

define i8 @src_few_inputs(i8 %x) {
  %f = uitofp i8 %x to x86_fp80
  %r = fptoui x86_fp80 %f to i8
  ret i8 %r
}

define i8 @tgt_few_inputs(i8 %x) {
  ret i8 %x
}

define i32 @src_many_inputs(i32 %x) {
  %f = uitofp i32 %x to x86_fp80
  %r = fptoui x86_fp80 %f to i32
  ret i32 %r
}

define i32 @tgt_many_inputs(i32 %x) {
  ret i32 %x
}

define void @src_endless(i8 %x) {
  ret void
}

define void @tgt_endless(i8 %x) {
  br label %loop
loop:
  %c = icmp eq i8 %x, 7
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define i8 @src_other_type(i8 %x) {
  ret i8 %x
}

define i8 @tgt_other_type(i16 %x) {
  ret i8 0
}
