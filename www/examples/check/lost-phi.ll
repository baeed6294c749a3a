; Beignet splits an i192 phi twice, and the second split never sees the value on the back edge.
; After the first turn of the loop, the bits above the low 64 are undef.

define i192 @src(i192 %x, i8 %turns) {
entry:
  br label %loop

loop:
  %v = phi i192 [ %x, %entry ], [ %next, %loop ]
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %next = xor i192 %v, 1
  %i.next = add i8 %i, 1
  %again = icmp ult i8 %i.next, %turns
  br i1 %again, label %loop, label %exit

exit:
  ret i192 %next
}

define <3 x i64> @tgt(<3 x i64> %x, i8 %turns) {
entry:
  %x.lo = extractelement <3 x i64> %x, i32 0
  %x.hi.lo = extractelement <3 x i64> %x, i32 1
  %x.hi.hi = extractelement <3 x i64> %x, i32 2
  br label %loop

loop:
  %v.lo = phi i64 [ %x.lo, %entry ], [ %next.lo, %loop ]
  %v.hi.lo = phi i64 [ %x.hi.lo, %entry ], [ undef, %loop ]
  %v.hi.hi = phi i64 [ %x.hi.hi, %entry ], [ undef, %loop ]
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %next.lo = xor i64 %v.lo, 1
  %i.next = add i8 %i, 1
  %again = icmp ult i8 %i.next, %turns
  br i1 %again, label %loop, label %exit

exit:
  %next.0 = insertelement <3 x i64> poison, i64 %next.lo, i32 0
  %next.1 = insertelement <3 x i64> %next.0, i64 %v.hi.lo, i32 1
  %next = insertelement <3 x i64> %next.1, i64 %v.hi.hi, i32 2
  ret <3 x i64> %next
}
