; Loops whose number of iterations depends on the inputs. A wrong one that goes wrong late is unknown.

declare void @use(i32)
declare void @see(ptr)

define i32 @sum(ptr %p, i32 noundef %n) {
entry:
  %i.addr = alloca i32
  %s.addr = alloca i32
  store i32 0, ptr %i.addr
  store i32 0, ptr %s.addr
  br label %loop
loop:
  %i = load i32, ptr %i.addr
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %at
  %s = load i32, ptr %s.addr
  %s.next = add i32 %s, %v
  store i32 %s.next, ptr %s.addr
  %i.next = add nsw i32 %i, 1
  store i32 %i.next, ptr %i.addr
  br label %loop
done:
  %r = load i32, ptr %s.addr
  ret i32 %r
}

define i32 @sum.proved.promoted(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %s.next, %body ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %at
  %s.next = add i32 %s, %v
  %i.next = add nsw i32 %i, 1
  br label %loop
done:
  ret i32 %s
}

define i32 @sum.suspect.returns_the_counter(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %s.next, %body ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %at
  %s.next = add i32 %s, %v
  %i.next = add nsw i32 %i, 1
  br label %loop
done:
  ret i32 %i
}

define void @count(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @count.proved.never_negative(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %same = and i32 %i, 2147483647
  call void @use(i32 %same)
  %next = add nuw nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @count.unknown.wraps_late(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %low = and i32 %i, 1073741823
  call void @use(i32 %low)
  %next = add nuw nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @count.proved.rotated(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body, label %done
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

define void @count.suspect.rotated_without_a_guard(i32 noundef %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

define void @count.unknown.leaves_late(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  %early = icmp ne i32 %i, 100000
  %both = and i1 %more, %early
  br i1 %both, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @fill(ptr %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @fill.proved(ptr %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 1, %i
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %at
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @fill.suspect.only_the_last_is_right(ptr %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  %byte = zext i1 %done to i8
  store i8 %byte, ptr %at
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; What is stored before a loop may outlast it.
define void @before(ptr %p, ptr %q, i64 noundef %n) {
entry:
  store i8 7, ptr %q
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i8 1, ptr %p
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @before.suspect(ptr %p, ptr %q, i64 noundef %n) {
entry:
  store i8 8, ptr %q
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i8 1, ptr %p
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The callee may keep the pointer in one iteration, and write through it in the next.
define void @escapes(i1 noundef %c) {
entry:
  %x = alloca i32
  br label %loop
loop:
  store i32 1, ptr %x
  call void @use(i32 0)
  %v = load i32, ptr %x
  call void @use(i32 %v)
  call void @see(ptr %x)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @escapes.suspect(i1 noundef %c) {
entry:
  %x = alloca i32
  br label %loop
loop:
  store i32 1, ptr %x
  call void @use(i32 0)
  call void @use(i32 1)
  call void @see(ptr %x)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @frozen(i32 %x, i1 noundef %c) {
entry:
  %f = freeze i32 %x
  br label %loop
loop:
  call void @use(i32 %f)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @frozen.suspect.in_each_iteration(i32 %x, i1 noundef %c) {
entry:
  br label %loop
loop:
  %f = freeze i32 %x
  call void @use(i32 %f)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @spins(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @spins.proved(i1 noundef %c) {
entry:
  br label %again
again:
  br i1 %c, label %again, label %exit
exit:
  ret void
}

define void @spins.unknown.must_progress(i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; As indvars leaves it: widened, and with an exit test for equality.
define void @counts(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr i32, ptr %p, i64 %wide
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @counts.proved(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  %count = zext i32 %n to i64
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %narrow = trunc nuw nsw i64 %i to i32
  store i32 %narrow, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @counts.suspect(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  %count = zext i32 %n to i64
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %narrow = trunc nuw nsw i64 %i to i32
  store i32 %narrow, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define ptr @scans(ptr %start) {
entry:
  %first = getelementptr i8, ptr %start, i64 1
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %at
  %more = icmp ne i8 %byte, 0
  %next = getelementptr i8, ptr %at, i64 1
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %at
}
define ptr @scans.proved(ptr %start) {
entry:
  br label %loop
loop:
  %last = phi ptr [ %start, %entry ], [ %at, %loop ]
  %at = getelementptr i8, ptr %last, i64 1
  %byte = load i8, ptr %at
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %at
}
define ptr @scans.suspect(ptr %start) {
entry:
  br label %loop
loop:
  %last = phi ptr [ %start, %entry ], [ %at, %loop ]
  %at = getelementptr i8, ptr %last, i64 1
  %byte = load i8, ptr %at
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %last
}
