; What LLVM's loop passes do, each with near misses. One that goes wrong late is unknown.

declare void @use(i32)

; LICM hoists a load, which is right only where the first iteration has it.
define void @scale(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i32, ptr %q
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %k, ptr %at
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @scale.proved.hoisted(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %k = load i32, ptr %q
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %k, ptr %at
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @late(ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %k = load i32, ptr %q
  %is_late = icmp eq i32 %i, 1000
  br i1 %is_late, label %change, label %latch
change:
  store i32 7, ptr %q
  br label %latch
latch:
  call void @use(i32 %k) memory(inaccessiblemem: readwrite) nofree
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @late.unknown.hoisted_over_a_store(ptr %q, i32 noundef %n) {
entry:
  %k = load i32, ptr %q
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp eq i32 %i, 1000
  br i1 %is_late, label %change, label %latch
change:
  store i32 7, ptr %q
  br label %latch
latch:
  call void @use(i32 %k) memory(inaccessiblemem: readwrite) nofree
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; LICM promotes a place to a phi.
define void @total(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %at
  %s = load i32, ptr %p
  %sum = add i32 %s, %x
  store i32 %sum, ptr %p
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @total.proved.sunk(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ %first, %entry ], [ %sum, %loop ]
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %at
  %sum = add i32 %s, %x
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  store i32 %sum, ptr %p
  ret void
}

define void @total.proved.kept(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ %first, %entry ], [ %sum, %loop ]
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %at
  %sum = add i32 %s, %x
  store i32 %sum, ptr %p
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @total.suspect.one_behind(ptr noalias %p, ptr %q, i64 noundef %n) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ %first, %entry ], [ %sum, %loop ]
  %at = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %at
  %sum = add i32 %s, %x
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  store i32 %s, ptr %p
  ret void
}

; A callee sees the place in each iteration.
define void @watched(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp eq i32 %i, 1000
  br i1 %is_late, label %look, label %latch
look:
  call void @use(i32 0)
  br label %latch
latch:
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @watched.unknown.sunk(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %last = phi i32 [ undef, %entry ], [ %i, %latch ]
  %is_late = icmp eq i32 %i, 1000
  br i1 %is_late, label %look, label %latch
look:
  call void @use(i32 0)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  store i32 %i, ptr %p
  ret void
}

; Unswitching leaves a loop for each way of a branch.
define void @either(i1 %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %yes, label %latch
yes:
  call void @use(i32 %i)
  br label %latch
latch:
  call void @use(i32 0)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @either.proved.unswitched(i1 %c, i32 noundef %n) {
entry:
  br i1 %c, label %with, label %without
with:
  %i = phi i32 [ 0, %entry ], [ %next, %with ]
  call void @use(i32 %i)
  call void @use(i32 0)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %with, label %end
without:
  %j = phi i32 [ 0, %entry ], [ %j.next, %without ]
  call void @use(i32 0)
  %j.next = add i32 %j, 1
  %j.more = icmp slt i32 %j.next, %n
  br i1 %j.more, label %without, label %end
end:
  ret void
}

define void @either.suspect.swapped(i1 %c, i32 noundef %n) {
entry:
  br i1 %c, label %without, label %with
with:
  %i = phi i32 [ 0, %entry ], [ %next, %with ]
  call void @use(i32 %i)
  call void @use(i32 0)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %with, label %end
without:
  %j = phi i32 [ 0, %entry ], [ %j.next, %without ]
  call void @use(i32 0)
  %j.next = add i32 %j, 1
  %j.more = icmp slt i32 %j.next, %n
  br i1 %j.more, label %without, label %end
end:
  ret void
}

define void @either.unknown.second_wraps(i1 %c, i32 noundef %n) {
entry:
  br i1 %c, label %with, label %without
with:
  %i = phi i32 [ 0, %entry ], [ %next, %with ]
  call void @use(i32 %i)
  call void @use(i32 0)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %with, label %end
without:
  %j = phi i32 [ 0, %entry ], [ %j.next, %without ]
  call void @use(i32 0)
  %j.next = add i32 %j, 1
  %low = and i32 %j.next, 1023
  %j.more = icmp slt i32 %low, %n
  br i1 %j.more, label %without, label %end
end:
  ret void
}

; Unrolling at run time leaves the last iterations to other code.
define void @each(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %end
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @each.proved.with_a_last_iteration(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %split, label %end
split:
  %odd = and i32 %n, 1
  %even = sub i32 %n, %odd
  %is_short = icmp eq i32 %even, 0
  br i1 %is_short, label %rest, label %loop
loop:
  %i = phi i32 [ 0, %split ], [ %next, %loop ]
  call void @use(i32 %i)
  %second = add i32 %i, 1
  call void @use(i32 %second)
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %even
  br i1 %more, label %loop, label %rest
rest:
  %start = phi i32 [ 0, %split ], [ %next, %loop ]
  %has_rest = icmp ne i32 %odd, 0
  br i1 %has_rest, label %last, label %end
last:
  call void @use(i32 %start)
  br label %end
end:
  ret void
}

define void @each.proved.with_an_epilogue(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %split, label %end
split:
  %odd = and i32 %n, 1
  %even = sub i32 %n, %odd
  %is_short = icmp eq i32 %even, 0
  br i1 %is_short, label %rest, label %loop
loop:
  %i = phi i32 [ 0, %split ], [ %next, %loop ]
  call void @use(i32 %i)
  %second = add i32 %i, 1
  call void @use(i32 %second)
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %even
  br i1 %more, label %loop, label %rest
rest:
  %start = phi i32 [ 0, %split ], [ %next, %loop ]
  %has_rest = icmp ne i32 %odd, 0
  br i1 %has_rest, label %last, label %end
last:
  %j = phi i32 [ %start, %rest ], [ %j.next, %last ]
  %k = phi i32 [ 0, %rest ], [ %k.next, %last ]
  call void @use(i32 %j)
  %j.next = add i32 %j, 1
  %k.next = add i32 %k, 1
  %k.more = icmp ne i32 %k.next, %odd
  br i1 %k.more, label %last, label %end
end:
  ret void
}

define void @each.unknown.drops_a_late_rest(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %split, label %end
split:
  %odd = and i32 %n, 1
  %even = sub i32 %n, %odd
  %is_short = icmp eq i32 %even, 0
  br i1 %is_short, label %rest, label %loop
loop:
  %i = phi i32 [ 0, %split ], [ %next, %loop ]
  call void @use(i32 %i)
  %second = add i32 %i, 1
  call void @use(i32 %second)
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %even
  br i1 %more, label %loop, label %rest
rest:
  %start = phi i32 [ 0, %split ], [ %next, %loop ]
  %is_odd = icmp ne i32 %odd, 0
  %is_early = icmp slt i32 %n, 5000
  %has_rest = and i1 %is_odd, %is_early
  br i1 %has_rest, label %last, label %end
last:
  call void @use(i32 %start)
  br label %end
end:
  ret void
}

define void @each.proved.peeled(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %first, label %end
first:
  call void @use(i32 0)
  %has_more = icmp ne i32 1, %n
  br i1 %has_more, label %loop, label %end
loop:
  %i = phi i32 [ 1, %first ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

define void @each.suspect.peeled_and_repeated(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %first, label %end
first:
  call void @use(i32 0)
  %has_more = icmp ne i32 1, %n
  br i1 %has_more, label %loop, label %end
loop:
  %i = phi i32 [ 0, %first ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

; A loop whose result has a closed form is deleted, if it must end.
define i32 @double(i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = add i32 %s, 2
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %sum
}

define i32 @double.proved.deleted(i32 noundef %n) mustprogress {
  %r = shl i32 %n, 1
  ret i32 %r
}

define i32 @double.unknown.deleted_with_a_flag(i32 noundef %n) mustprogress {
  %r = shl nuw i32 %n, 1
  ret i32 %r
}

define i32 @spin(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = add i32 %s, 2
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %sum
}

define i32 @spin.unknown.deleted(i32 noundef %n) {
  ret i32 %n
}

; Widening is right only where the narrow variable does not wrap.
define void @strided(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %at = getelementptr i8, ptr %p, i32 %j
  store i8 0, ptr %at
  %j.next = add nsw i32 %j, 3
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @strided.proved.widened(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ 0, %entry ], [ %j.next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %j
  store i8 0, ptr %at
  %j.next = add nsw i64 %j, 3
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @strided_wrapping(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %at = getelementptr i8, ptr %p, i32 %j
  store i8 0, ptr %at
  %j.next = add i32 %j, 3
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @strided_wrapping.unknown.widened(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ 0, %entry ], [ %j.next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %j
  store i8 0, ptr %at
  %j.next = add i64 %j, 3
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.peeled.count", i32 1}

; A cycle with two entries.
define void @jumps_in(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %top, label %middle
top:
  %i = phi i32 [ 0, %entry ], [ %next, %middle ]
  call void @use(i32 %i)
  br label %middle
middle:
  %j = phi i32 [ 5, %entry ], [ %i, %top ]
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %top, label %end
end:
  ret void
}

define void @jumps_in.proved(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %top, label %middle
top:
  %i = phi i32 [ 0, %entry ], [ %next, %middle ]
  call void @use(i32 %i)
  br label %middle
middle:
  %j = phi i32 [ 5, %entry ], [ %i, %top ]
  %next = sub i32 %j, -1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %top, label %end
end:
  ret void
}

define void @jumps_in.suspect(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %top, label %middle
top:
  %i = phi i32 [ 0, %entry ], [ %next, %middle ]
  call void @use(i32 %i)
  br label %middle
middle:
  %j = phi i32 [ 6, %entry ], [ %i, %top ]
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %top, label %end
end:
  ret void
}

; The same, with the way in from the side copied before the loop.
define void @enters_once(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %middle, label %top
top:
  %i = phi i32 [ 0, %entry ], [ %next, %middle ]
  call void @use(i32 %i)
  br label %middle
middle:
  %j = phi i32 [ 5, %entry ], [ %i, %top ]
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %top, label %end
end:
  ret void
}

define void @enters_once.proved(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %side, label %top
side:
  %starts = icmp slt i32 6, %n
  br i1 %starts, label %top, label %end
top:
  %i = phi i32 [ 0, %entry ], [ 6, %side ], [ %next, %top ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %top, label %end
end:
  ret void
}

define void @enters_once.suspect(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %side, label %top
side:
  %starts = icmp slt i32 5, %n
  br i1 %starts, label %top, label %end
top:
  %i = phi i32 [ 0, %entry ], [ 6, %side ], [ %next, %top ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %top, label %end
end:
  ret void
}
