; RUN: irpad opt -passes='correlated-propagation<remarks>'

define i16 @divisions(i16 %x, i8 %byte) {
entry:
  %small = icmp ult i16 %x, 20
  br i1 %small, label %then, label %else
then:
  %wrapped = urem i16 %x, 10
  %negative = sdiv i16 %x, -3
  %sum = add i16 %wrapped, %negative
  ret i16 %sum
else:
  %signed = sext i8 %byte to i16
  %narrow = srem i16 %signed, 7
  %kept = sdiv i16 %x, %narrow
  ret i16 %kept
}

define i16 @least_by_minus_one(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %kept = sdiv i16 %a, %b
  ret i16 %kept
}

define i8 @cases(i8 %x) {
entry:
  %low = and i8 %x, 1
  switch i8 %low, label %other [ i8 0, label %even
                                 i8 1, label %odd
                                 i8 2, label %other ]
even:
  ret i8 %low
odd:
  ret i8 7
other:
  ret i8 9
}

define i8 @intrinsics(i8 %x) {
  %low = lshr i8 %x, 2
  %abs = call i8 @llvm.abs.i8(i8 %low, i1 false)
  %min = call i8 @llvm.smin.i8(i8 %abs, i8 10)
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %min, i8 100)
  %sum = extractvalue { i8, i1 } %pair, 0
  %kept = call i8 @llvm.uadd.sat.i8(i8 %sum, i8 150)
  ret i8 %kept
}

define i1 @accessed(ptr %p, ptr %q, i1 %c) {
entry:
  store i8 0, ptr %p
  br i1 %c, label %side, label %join
side:
  store i8 0, ptr %q
  br label %join
join:
  %known = icmp eq ptr %p, null
  %kept = icmp eq ptr %q, null
  %either = or i1 %known, %kept
  ret i1 %either
}

define i8 @undef_is_in_no_range(i1 %c, i8 %x) {
entry:
  %low = and i8 %x, 7
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %merged = phi i8 [ %low, %entry ], [ undef, %side ]
  %kept = and i8 %merged, 15
  ret i8 %kept
}
