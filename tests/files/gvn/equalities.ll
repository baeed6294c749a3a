; RUN: irpad opt -passes=gvn

define i8 @both_conditions(i8 %x, i8 %y) {
entry:
  %a = icmp eq i8 %x, 3
  %b = icmp eq i8 %y, %x
  %both = select i1 %a, i1 %b, i1 false
  br i1 %both, label %yes, label %no
yes:
  %sum = add i8 %x, %y
  ret i8 %sum
no:
  ret i8 %x
}

define i1 @opposite_comparison(i8 %x, i8 %y) {
entry:
  %less = icmp slt i8 %x, %y
  br i1 %less, label %yes, label %no
yes:
  %a = icmp sge i8 %x, %y
  ret i1 %a
no:
  %b = icmp sle i8 %y, %x
  ret i1 %b
}

; Two cases lead to %many, so %x is not known there.
define i8 @cases(i8 %x) {
entry:
  switch i8 %x, label %out [ i8 1, label %one
                             i8 2, label %many
                             i8 3, label %many
                             i8 4, label %join ]
one:
  br label %join
many:
  br label %join
join:
  %r = phi i8 [ %x, %one ], [ %x, %many ], [ %x, %entry ]
  ret i8 %r
out:
  ret i8 %x
}

define i8 @assumed(i8 %x, ptr %p) {
  store i8 %x, ptr %p
  %is = icmp eq i8 %x, 9
  call void @llvm.assume(i1 %is)
  ret i8 %x
}

define float @float_other_than_zero(float %x) {
entry:
  %two = fcmp oeq float %x, 2.0
  br i1 %two, label %is_two, label %next
is_two:
  ret float %x
next:
  %zero = fcmp oeq float %x, 0.0
  br i1 %zero, label %is_zero, label %out
is_zero:
  ret float %x
out:
  ret float 1.0
}

define void @equal_pointers_stay_apart(ptr %p, ptr %q) {
entry:
  %same = icmp eq ptr %p, %q
  br i1 %same, label %yes, label %no
yes:
  store i8 1, ptr %q
  ret void
no:
  ret void
}

declare void @llvm.assume(i1)
