; RUN: irpad opt -passes=print<basic-aa> -disable-output

target datalayout = "p1:16:16"

; Without inbounds, 12 * %i can wrap round to 4.
define void @strides(ptr %p, i64 %i) {
  %second = getelementptr inbounds i32, ptr %p, i64 1
  %exact = getelementptr inbounds [3 x i32], ptr %p, i64 %i
  %wraps = getelementptr [3 x i32], ptr %p, i64 %i
  store i32 0, ptr %second
  store i32 0, ptr %exact
  store i32 0, ptr %wraps
  ret void
}

; 255 + 1 is 0 in eight bits, so %wrapped may be %before.
define void @narrow_index(ptr %p, i8 %i) {
  %next = add i8 %i, 1
  %wide = zext i8 %i to i64
  %wide.next = zext i8 %next to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  %before = getelementptr i8, ptr %at, i64 -255
  %wrapped = getelementptr i8, ptr %p, i64 %wide.next
  store i8 0, ptr %at
  store i8 0, ptr %before
  store i8 0, ptr %wrapped
  ret void
}

define void @small_space(ptr addrspace(1) %p) {
  %around = getelementptr i8, ptr addrspace(1) %p, i32 65536
  store i8 0, ptr addrspace(1) %p
  store i8 0, ptr addrspace(1) %around
  ret void
}

; %previous is one past the %at of the iteration before, which is this %at.
define void @iterations(ptr %p, i1 %again) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %previous = phi ptr [ null, %entry ], [ %past, %loop ]
  %next = add nsw i64 %i, 1
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %past = getelementptr inbounds i8, ptr %p, i64 %next
  store i8 0, ptr %at
  store i8 0, ptr %past
  store i8 0, ptr %previous
  br i1 %again, label %loop, label %exit

exit:
  ret void
}

define void @crossed(ptr %p, i1 %c) {
  %q = getelementptr i32, ptr %p, i64 1
  %one = select i1 %c, ptr %p, ptr %q
  %other = select i1 %c, ptr %q, ptr %p
  store i32 0, ptr %one
  store i32 0, ptr %other
  ret void
}

define void @scalable_and_unreachable(ptr %p) {
  %next = getelementptr <vscale x 4 x i32>, ptr %p, i64 1
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  store i32 0, ptr %next
  ret void

dead:
  %self = getelementptr i8, ptr %self, i64 1
  store i8 0, ptr %self
  ret void
}
