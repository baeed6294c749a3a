; RUN: irpad opt -passes='print<scalar-evolution>' -disable-output

; 1 + 3n is 0 modulo 256 for n = 85. Doubling reaches 64 in the sixth iteration.
define void @constants() {
entry:
  br label %wraps
wraps:
  %i = phi i8 [ 1, %entry ], [ %i.next, %wraps ]
  %i.next = add i8 %i, 3
  %more = icmp ne i8 %i, 0
  br i1 %more, label %wraps, label %doubles
doubles:
  %bit = phi i8 [ 1, %wraps ], [ %bit.next, %doubles ]
  %bit.next = shl i8 %bit, 1
  %low = icmp ult i8 %bit.next, 64
  br i1 %low, label %doubles, label %exit
exit:
  ret void
}

; With a bound of 255 neither loop ends, so neither has a count.
define void @may_not_end(i8 %n, i8 %m) {
entry:
  br label %inclusive
inclusive:
  %i = phi i8 [ 0, %entry ], [ %i.next, %inclusive ]
  %i.next = add i8 %i, 1
  %within = icmp ule i8 %i, %n
  br i1 %within, label %inclusive, label %strided
strided:
  %j = phi i8 [ 0, %inclusive ], [ %j.next, %strided ]
  %j.next = add i8 %j, 2
  %below = icmp ult i8 %j, %m
  br i1 %below, label %strided, label %exit
exit:
  ret void
}

; The flag of one counter says nothing of its twin.
define void @twins(i1 %more) {
entry:
  br label %loop
loop:
  %flagged = phi i8 [ 0, %entry ], [ %flagged.next, %loop ]
  %plain = phi i8 [ 0, %entry ], [ %plain.next, %loop ]
  %flagged.wide = sext i8 %flagged to i16
  %plain.wide = sext i8 %plain to i16
  %flagged.next = add nsw i8 %flagged, 1
  %plain.next = add i8 %plain, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
