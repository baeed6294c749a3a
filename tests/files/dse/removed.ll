; RUN: irpad opt -passes=dse

define void @covered_by_two(ptr %p) {
  store i16 1, ptr %p
  store i8 2, ptr %p
  %second = getelementptr i8, ptr %p, i64 1
  store i8 3, ptr %second
  ret void
}

define void @same_unknown_length(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 false)
  ret void
}

define void @after_a_loop(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i8 %i, ptr %p
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %out
out:
  store i8 9, ptr %p
  ret void
}

define void @address_held_by_a_dead_store() {
  %value = alloca i8
  %holder = alloca ptr
  store i8 1, ptr %value
  store ptr %value, ptr %holder
  call void @unknown()
  ret void
}

define void @end_of_lifetime() {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %slot)
  call void @take(ptr %slot)
  store i8 1, ptr %slot
  call void @llvm.lifetime.end.p0(i64 1, ptr %slot)
  call void @unknown()
  ret void
}

define void @zero_into_zeros(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 12, i1 false)
  %middle = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %middle
  ret void
}

define void @same_value_again(ptr %p, i8 %x, i1 %c) {
entry:
  store i8 %x, ptr %p
  br i1 %c, label %again, label %out
again:
  store i8 %x, ptr %p
  br label %out
out:
  ret void
}

declare void @unknown()
declare void @take(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
