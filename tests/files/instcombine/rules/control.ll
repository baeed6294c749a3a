; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

declare void @effect(i8)

define i1 @simpler_to_the_right(i8 %x) {
  %r = icmp slt i8 3, %x
  ret i1 %r
}

define i8 @operate_on_choice(i1 %c) {
  %s = select i1 %c, i8 3, i8 -128
  %r = sub i8 7, %s
  ret i8 %r
}

define i1 @operate_on_choice.extension(i1 %c) {
  %s = sext i1 %c to i8
  %r = icmp sgt i8 %s, -1
  ret i1 %r
}

define i8 @operate_on_phi(i1 %c, i8 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %p = phi i8 [ 127, %entry ], [ %x, %a ]
  %r = add nsw i8 %p, 1
  ret i8 %r
}

define i8 @simplified.phi(i1 %c, i8 %x) {
entry:
  br label %next
next:
  %y = add i8 %x, 1
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %p = phi i8 [ poison, %next ], [ %y, %a ]
  ret i8 %p
}

define void @phi_in_dead_cycle() {
entry:
  br label %loop
loop:
  %dead = phi i8 [ 0, %entry ], [ %next, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %next = add i8 %dead, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define i8 @phi_of_like_operations(i1 %c, i8 %x, i8 %y) {
entry:
  %v = add nuw nsw i8 %x, 1
  br i1 %c, label %a, label %b
a:
  %w = add nsw i8 %y, 1
  br label %b
b:
  %p = phi i8 [ %v, %entry ], [ %w, %a ]
  ret i8 %p
}

define i32 @phi_of_like_operations.constant(i2 %c, i8 %x, i8 %y) {
entry:
  switch i2 %c, label %join [ i2 0, label %a i2 1, label %b ]
a:
  %v = zext nneg i8 %x to i32
  br label %join
b:
  %w = zext nneg i8 %y to i32
  br label %join
join:
  %p = phi i32 [ 200, %entry ], [ %v, %a ], [ %w, %b ]
  ret i32 %p
}

define i1 @phi_of_branch_outcome(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %p = phi i1 [ true, %entry ], [ false, %a ]
  ret i1 %p
}

define i1 @simplified.comparison(i8 %x) {
  %c = icmp ult i8 %x, 5
  br i1 %c, label %a, label %b
a:
  %r = icmp ult i8 %x, 9
  ret i1 %r
b:
  %s = icmp ult i8 %x, 9
  ret i1 %s
}

define i8 @branch_on_complement(i1 %x) {
  %c = xor i1 %x, true
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @compare_for_inverted_users(i8 %x, i8 %y) {
  %c = icmp sle i8 %x, %y
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

define void @branch_either_way(i8 %x) {
  %c = icmp eq i8 %x, 1
  br i1 %c, label %a, label %a
a:
  ret void
}

define i8 @switch_on_sum(i8 %x) {
  %v = add nsw i8 %x, 100
  switch i8 %v, label %a [ i8 -100, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @switch_on_extension(i8 %x) {
  %v = sext i8 %x to i32
  switch i32 %v, label %a [ i32 -100, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

define void @before_unreachable(ptr %p) {
  call void @effect(i8 1)
  store i8 0, ptr %p
  unreachable
}

define i8 @dead_blocks_are_emptied(i8 %x) {
entry:
  br i1 false, label %loop, label %exit
loop:
  %i = phi i8 [ %x, %entry ], [ %next, %loop ]
  call void @effect(i8 %i)
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop
nowhere:
  %self = add i8 %self, 1
  br label %exit
exit:
  %r = phi i8 [ 7, %entry ], [ %next, %loop ], [ %self, %nowhere ]
  ret i8 %r
}
