; RUN: irpad opt -passes='loop-deletion<remarks>'
; The first loop ends and does nothing. The second stays: it may never end.

define void @idle(i8 %n) {
entry:
  br label %count

count:
  %i = phi i8 [ 0, %entry ], [ %i.next, %count ]
  %i.next = add i8 %i, 1
  %below = icmp ult i8 %i, %n
  br i1 %below, label %count, label %skip

skip:
  %j = phi i8 [ 0, %count ], [ %j.next, %skip ]
  %j.next = add i8 %j, 2
  %misses = icmp ne i8 %j, %n
  br i1 %misses, label %skip, label %done

done:
  ret void
}
