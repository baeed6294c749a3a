; RUN: irpad opt -passes='lower-expect<remarks>'
declare i64 @llvm.expect.i64(i64, i64)
declare i1 @llvm.expect.i1(i1, i1)
declare i1 @llvm.expect.with.probability.i1(i1, i1, double)

define i8 @expected_case(i64 %x) {
  %e = call i64 @llvm.expect.i64(i64 %x, i64 7)
  switch i64 %e, label %other [ i64 3, label %three
                                i64 7, label %seven ]
three:
  ret i8 3
seven:
  ret i8 7
other:
  ret i8 0
}

define i8 @probability_on_select(i1 %c) {
  %e = call i1 @llvm.expect.with.probability.i1(i1 %c, i1 true, double 0.75)
  %r = select i1 %e, i8 1, i8 2
  ret i8 %r
}

define i8 @short_circuit(i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %join
second:
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  %wide = zext i1 %both to i64
  %e = call i64 @llvm.expect.i64(i64 %wide, i64 1)
  %holds = icmp ne i64 %e, 0
  %r = select i1 %holds, i8 1, i8 2
  ret i8 %r
}

define i8 @order_gets_no_weights(i64 %x) {
  %e = call i64 @llvm.expect.i64(i64 %x, i64 1)
  %less = icmp slt i64 %e, 5
  %r = select i1 %less, i8 1, i8 2
  ret i8 %r
}
