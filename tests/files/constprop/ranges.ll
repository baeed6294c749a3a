; RUN: irpad opt -passes=constprop
; Ranges, fields and undef.

declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)

define i8 @cases_out_of_range(i8 %x) {
entry:
  %low = and i8 %x, 3
  switch i8 %low, label %join [ i8 1, label %one
                                i8 9, label %nine ]
one:
  br label %join
nine:
  br label %join
join:
  %r = phi i8 [ 0, %entry ], [ 1, %one ], [ 9, %nine ]
  %half = lshr i8 %r, 1
  ret i8 %half
}

define i1 @cannot_overflow(i8 %x) {
  %low = lshr i8 %x, 1
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %low, i8 128)
  %wraps = extractvalue { i8, i1 } %pair, 1
  ret i1 %wraps
}

define i1 @may_overflow(i8 %x) {
  %low = lshr i8 %x, 1
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %low, i8 129)
  %wraps = extractvalue { i8, i1 } %pair, 1
  ret i1 %wraps
}

define i8 @one_field_agrees(i1 %c, i8 %x) {
  %a = insertvalue { i8, i8 } { i8 5, i8 0 }, i8 %x, 1
  %either = select i1 %c, { i8, i8 } %a, { i8, i8 } { i8 5, i8 6 }
  %r = extractvalue { i8, i8 } %either, 0
  ret i8 %r
}

define i8 @undef_takes_the_constant(i1 %c) {
  %r = select i1 %c, i8 undef, i8 3
  ret i8 %r
}

define i1 @undef_has_no_range(i1 %c, i8 %x) {
  %low = and i8 %x, 3
  %either = select i1 %c, i8 undef, i8 %low
  %r = icmp ult i8 %either, 4
  ret i1 %r
}

define i1 @counts_past_any_bound(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = icmp ult i8 %i, 200
  ret i1 %r
}

define i32 @runs_once(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp slt i32 %i, 1
  br i1 %again, label %body, label %exit
body:
  %next = add i32 %i, 1
  store i32 %next, ptr %out
  br label %loop
exit:
  %twice = shl i32 %i, 1
  ret i32 %twice
}

define i1 @guard_ends_at_the_join(i8 %x) {
entry:
  %small = icmp ult i8 %x, 4
  br i1 %small, label %inside, label %join
inside:
  %sure = icmp ult i8 %x, 8
  br label %join
join:
  %before = phi i1 [ %sure, %inside ], [ true, %entry ]
  %open = icmp ult i8 %x, 8
  %r = and i1 %before, %open
  ret i1 %r
}
