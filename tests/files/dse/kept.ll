; RUN: irpad opt -passes=dse
; Nothing here may change.

define void @overwritten_on_one_path(ptr %p, i1 %c) {
entry:
  store i8 1, ptr %p
  br i1 %c, label %again, label %out
again:
  store i8 2, ptr %p
  br label %out
out:
  ret void
}

define void @seen_after_unwinding(ptr %p) {
  store i8 1, ptr %p
  call void @may_unwind()
  store i8 2, ptr %p
  call void @may_not_return()
  store i8 3, ptr %p
  ret void
}

define void @read_by_the_copy(ptr %p, ptr %q) {
  store i8 1, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

define void @volatile_and_atomic(ptr %p) {
  store volatile i8 1, ptr %p
  store atomic i8 2, ptr %p seq_cst, align 1
  store i8 3, ptr %p
  fence release
  store i8 4, ptr %p
  ret void
}

; Only the last iteration's element is overwritten.
define void @other_iteration(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %element
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %out
out:
  store i8 2, ptr %element
  ret void
}

; What one iteration writes ahead, the next one reads.
define i8 @read_by_the_next_iteration() {
entry:
  %array = alloca [4 x i8]
  store i8 7, ptr %array
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i8, ptr %array, i64 %i
  %v = load i8, ptr %element
  %ahead = getelementptr i8, ptr %element, i64 1
  store i8 %v, ptr %ahead
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %out
out:
  ret i8 %v
}

define void @endless(ptr %p) {
entry:
  br label %loop
loop:
  store i8 1, ptr %p
  br label %loop
}

define void @changed_in_between(ptr %p, ptr %q) {
  %old = load i8, ptr %p
  store i8 1, ptr %q
  store i8 %old, ptr %p
  ret void
}

declare void @may_unwind() readnone willreturn
declare void @may_not_return() readnone nounwind
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
