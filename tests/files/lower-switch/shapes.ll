; RUN: irpad opt -passes=lower-switch

define i8 @covered(i1 %x) {
entry:
  switch i1 %x, label %never [
    i1 false, label %done
    i1 true, label %set
  ]
never:
  %unused = phi i8 [ 7, %entry ]
  br label %done
set:
  br label %done
done:
  %r = phi i8 [ %unused, %never ], [ 0, %entry ], [ 1, %set ]
  ret i8 %r
}

define i8 @extremes(i8 %x) {
entry:
  switch i8 %x, label %done [
    i8 127, label %hit
    i8 -128, label %hit
    i8 -127, label %hit
    i8 5, label %done
  ], !prof !{!"branch_weights", i32 1, i32 2, i32 3, i32 4, i32 5}
hit:
  %h = phi i8 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ]
  ret i8 %h
done:
  %r = phi i8 [ 0, %entry ], [ 0, %entry ]
  ret i8 %r
}

define i8 @wide(i128 %x) noinline optnone {
entry:
  switch i128 %x, label %miss [
    i128 18446744073709551615, label %hit
    i128 18446744073709551616, label %hit
  ]
hit:
  ret i8 1
miss:
  ret i8 0
}

define i8 @no_default(i8 %x) {
entry:
  switch i8 %x, label %never [
    i8 1, label %a
    i8 4, label %a
    i8 6, label %b
    i8 9, label %a
  ]
never:
  unreachable
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @latch(i8 %start) {
entry:
  switch i8 %start, label %loop []
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ], [ %next, %loop ]
  %next = add i8 %i, 1
  switch i8 %next, label %done [
    i8 1, label %loop
    i8 2, label %loop
  ], !llvm.loop !0
done:
  ret i8 %i
}

!0 = distinct !{!0}
