; RUN: irpad opt -passes=gvn

define i1 @swapped_comparison(i32 %x, i32 %y, float %u, float %v) {
  %a = icmp slt i32 %x, %y
  %b = icmp sgt i32 %y, %x
  %c = fcmp ule float %u, %v
  %d = fcmp uge float %v, %u
  %ints = xor i1 %a, %b
  %floats = xor i1 %c, %d
  %any = or i1 %ints, %floats
  ret i1 %any
}

define i8 @subtraction_does_not_commute(i8 %x, i8 %y) {
  %a = sub i8 %x, %y
  %b = sub i8 %y, %x
  %r = and i8 %a, %b
  ret i8 %r
}

define i8 @siblings_do_not_share(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = udiv i8 %x, %y
  ret i8 %a
right:
  %b = udiv i8 %x, %y
  ret i8 %b
}

define i8 @equal_phis(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %a = phi i8 [ %x, %entry ], [ %y, %side ]
  %b = phi i8 [ %y, %side ], [ %x, %entry ]
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @commuting_intrinsic(i8 %x, i8 %y) {
  %a = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %b = call i8 @llvm.smax.i8(i8 %y, i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}

; The store to %other is nothing that @peek can see; the one to %p is.
define i8 @reading_calls(ptr %p, ptr noalias %other) {
  %a = call i8 @peek(ptr %p)
  store i8 1, ptr %other
  %b = call i8 @peek(ptr %p)
  store i8 2, ptr %p
  %c = call i8 @peek(ptr %p)
  %ab = add i8 %a, %b
  %r = add i8 %ab, %c
  ret i8 %r
}

define i8 @convergent_calls_stay_in_their_blocks(i1 %c) {
entry:
  %a = call i8 @ballot()
  br i1 %c, label %some, label %rest
some:
  %b = call i8 @ballot()
  ret i8 %b
rest:
  ret i8 %a
}

define i8 @unreachable_cycle(i8 %x) {
entry:
  ret i8 %x
never:
  %y = add i8 %y, 1
  br label %never
}

define i8 @peek(ptr %p) argmemonly readonly nounwind willreturn {
  %v = load i8, ptr %p
  ret i8 %v
}

declare i8 @ballot() convergent readnone nounwind willreturn
declare i8 @llvm.smax.i8(i8, i8)
