; RUN: irpad opt -passes=expand-large-integers
; What Beignet's pass gets wrong, or stops at.

define i1 @not_equal(ptr %p) {
  %x = load i128, ptr %p, align 8
  %variable = icmp ne i128 %x, 0
  %constant = icmp ne i128 1, 0
  %r = and i1 %variable, %constant
  ret i1 %r
}

define void @shift_by_zero(ptr %p) {
  %x = load i128, ptr %p, align 8
  %r = shl i128 %x, 0
  store i128 %r, ptr %p, align 8
  ret void
}

define void @address_space_and_volatility(ptr addrspace(1) %p) {
  %x = load volatile i128, ptr addrspace(1) %p, align 32
  store volatile i128 %x, ptr addrspace(1) %p, align 2
  ret void
}

define void @atomic(ptr %p, ptr %q) {
  %x = load atomic i128, ptr %p acquire, align 16
  store atomic i128 %x, ptr %q release, align 16
  ret void
}

define i64 @loop_carried(i1 %again) {
entry:
  br label %loop
loop:
  %x = phi i192 [ 1, %entry ], [ %next, %loop ]
  %next = shl i192 %x, 64
  br i1 %again, label %loop, label %done
done:
  %top = lshr i192 %x, 128
  %r = trunc i192 %top to i64
  ret i64 %r
}

define <3 x i32> @to_three_lanes(ptr %p) {
  %x = load i96, ptr %p, align 8
  %v = bitcast i96 %x to <3 x i32>
  ret <3 x i32> %v
}

define <7 x i16> @to_seven_lanes(ptr %p) {
  %x = load i112, ptr %p, align 8
  %v = bitcast i112 %x to <7 x i16>
  ret <7 x i16> %v
}

define void @from_floats(ptr %p, <4 x float> %v) {
  %x = bitcast <4 x float> %v to i128
  store i128 %x, ptr %p, align 8
  ret void
}

define void @from_a_constant(ptr %p) {
  %x = bitcast <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8> to i256
  store i256 %x, ptr %p, align 8
  ret void
}

define void @from_odd_lanes(ptr %p, <3 x i24> %v) {
  %x = bitcast <3 x i24> %v to i72
  store i72 %x, ptr %p, align 8
  ret void
}

define i64 @from_wide_lanes(ptr %p) {
  %v = load <2 x i128>, ptr %p, align 8
  %x = bitcast <2 x i128> %v to i256
  %down = lshr i256 %x, 128
  %r = trunc i256 %down to i64
  ret i64 %r
}

define void @cast_in_both_arms(ptr %p, i1 %c, <2 x i64> %v) {
  br i1 %c, label %yes, label %no
yes:
  %x = bitcast <2 x i64> %v to i128
  store i128 %x, ptr %p, align 8
  ret void
no:
  %y = bitcast <2 x i64> %v to i128
  store i128 %y, ptr %p, align 8
  ret void
}

define fp128 @quad(fp128 %f) {
  %bits = bitcast fp128 %f to i128
  %positive = and i128 %bits, 170141183460469231731687303715884105727
  %r = bitcast i128 %positive to fp128
  ret fp128 %r
}

define void @unreachable_block(ptr %p) {
entry:
  br label %done
dead:
  %x = xor i128 %x, 1
  %wide = zext i64 %narrow to i128
  %narrow = trunc i128 %wide to i64
  br label %done
done:
  %r = phi i128 [ 5, %entry ], [ %x, %dead ]
  store i128 %r, ptr %p, align 8
  ret void
}

define void @sign_extension_and_borrow(ptr %p, i64 %x) {
  %a = load i192, ptr %p, align 8
  %b = sext i64 %x to i192
  %r = sub i192 %a, %b
  store i192 %r, ptr %p, align 8
  ret void
}

define i64 @argument_keeps_its_name(i64 %argument) {
  %x = zext i64 %argument to i128
  %r = trunc i128 %x to i64
  ret i64 %r
}
