; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

target datalayout = "e-i64:64-n8:16:32:64"

declare void @unknown()

define i32 @phi_repeated(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %a, label %join

a:
  br label %join

join:
  %u = phi i32 [ %x, %a ], [ %y, %entry ]
  %v = phi i32 [ %x, %a ], [ %y, %entry ]
  %r = add i32 %u, %v
  ret i32 %r
}

define i32 @select_by_branch(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %a, label %join

a:
  call void @unknown()
  br label %join

join:
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

define void @store_on_both_ways(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b

a:
  store i32 1, ptr %p
  br label %join

b:
  store i32 2, ptr %p
  br label %join

join:
  ret void
}

define void @store_on_both_ways.triangle(i1 %c, ptr %p) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %a, label %join

a:
  store i32 2, ptr %p
  br label %join

join:
  ret void
}

define i32 @switch_on_fewer_bits(i8 %x) {
entry:
  %low = and i8 %x, 1
  switch i8 %low, label %b [ i8 1, label %a ]

a:
  ret i32 5

b:
  ret i32 7
}

define i32 @compare_for_inverted_users(i32 %x, i32 %y) {
entry:
  %c = icmp ne i32 %x, %y
  br i1 %c, label %a, label %b, !prof !0

a:
  ret i32 5

b:
  ret i32 7
}

define i32 @branch_on_canonical_test(float %x, float %y) {
entry:
  %c = fcmp oge float %x, %y
  br i1 %c, label %a, label %b

a:
  ret i32 5

b:
  ret i32 7
}

define i8 @divide_multiple(i8 %x) {
  %m = mul nsw i8 %x, 6
  %r = sdiv i8 %m, 3
  ret i8 %r
}

define i1 @logic_of_masked_tests(i8 %x) {
  %a = and i8 %x, 5
  %b = and i8 %x, 2
  %clear = icmp eq i8 %a, 0
  %set = icmp ne i8 %b, 0
  %r = and i1 %clear, %set
  ret i1 %r
}

define i8 @shift_unused_bits(i8 %x, i8 %y) {
  %high = shl i8 %y, 4
  %sum = add i8 %x, %high
  %r = shl i8 %sum, 4
  ret i8 %r
}

define i8 @shift_exactly(i8 %x) {
  %m = mul i8 %x, 12
  %r = lshr i8 %m, 2
  ret i8 %r
}

define i1 @compare_sign_of_trunc(i32 %x) {
  %high = lshr i32 %x, 24
  %byte = trunc i32 %high to i8
  %r = icmp slt i8 %byte, 0
  ret i1 %r
}

define i1 @compare_same_sign(i8 %x, i8 %y) {
  %a = lshr i8 %x, 1
  %b = and i8 %y, 7
  %c = icmp ult i8 %a, %b
  %d = icmp samesign ult i8 %x, %y
  %r = xor i1 %c, %d
  ret i1 %r
}

define i32 @sext_expression(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = zext i8 %y to i16
  %sum = add i16 %a, %b
  %r = sext i16 %sum to i32
  ret i32 %r
}

define i8 @operate_on_one_arm(i1 %c, i8 %x) {
  %s = select i1 %c, i8 3, i8 %x
  %r = add i8 %s, 4
  ret i8 %r
}

define i8 @regroup_to_simplify(i8 %x, i8 %y) {
  %not = xor i8 %y, -1
  %a = add i8 %x, %y
  %r = add i8 %a, %not
  ret i8 %r
}

define i8 @commute_constant(i8 %x) {
  %r = call i8 @llvm.smax.i8(i8 3, i8 %x)
  ret i8 %r
}

define i1 @overflow_decided(i8 %x, i8 %y) {
  %pair = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 %y)
  %r = extractvalue { i8, i1 } %pair, 1
  ret i1 %r
}

define i8 @extract_from_load(ptr %p) {
  %pair = load { i32, i8 }, ptr %p
  %r = extractvalue { i32, i8 } %pair, 1
  ret i8 %r
}

define i32 @load_as_cast(ptr %p) {
  %x = load float, ptr %p
  %r = bitcast float %x to i32
  ret i32 %r
}

define void @store_before_cast(ptr %p, float %x) {
  %bits = bitcast float %x to i32
  store i32 %bits, ptr %p
  ret void
}

define i32 @load_through_choice(i1 %c, ptr %p) {
  %q = select i1 %c, ptr %p, ptr null
  %r = load i32, ptr %q
  ret i32 %r
}

define i1 @alloca_only_compared(ptr %q) {
  %p = alloca i32
  store i32 0, ptr %p
  %other = load ptr, ptr %q
  %r = icmp eq ptr %p, %other
  ret i1 %r
}

define i32 @load_after_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 24, i1 false)
  %q = getelementptr i8, ptr %p, i64 20
  %r = load i32, ptr %q
  ret i32 %r
}

define i8 @simpler_to_the_right(i8 %x, i4 %y) {
  %wide = zext i4 %y to i8
  %r = mul i8 %wide, %x
  ret i8 %r
}

define i32 @alloca_never_written() {
  %p = alloca i32
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @or_to_byte_swap(i32 %x) {
  %b0 = shl i32 %x, 24
  %s1 = shl i32 %x, 8
  %b1 = and i32 %s1, 16711680
  %s2 = lshr i32 %x, 8
  %b2 = and i32 %s2, 65280
  %b3 = lshr i32 %x, 24
  %high = or i32 %b0, %b1
  %most = or i32 %high, %b2
  %r = or i32 %most, %b3
  ret i32 %r
}

define i8 @logic_into_users(i1 %a, i8 %n, i8 %x, i8 %y) {
  %not = xor i1 %a, true
  %b = icmp eq i8 %n, 0
  %c = or i1 %not, %b
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

define i8 @select_and_into_users(i1 %a, i8 %n, i8 %x, i8 %y) {
  %not = xor i1 %a, true
  %b = icmp eq i8 %n, 0
  %c = select i1 %not, i1 %b, i1 false
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

define i8 @select_or_into_users(i1 %a, i8 %n, i8 %x, i8 %y) {
  %not = xor i1 %a, true
  %b = icmp eq i8 %n, 0
  %c = select i1 %not, i1 true, i1 %b
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

!0 = !{!"branch_weights", i32 1, i32 9}
