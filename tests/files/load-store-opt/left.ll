; RUN: irpad opt -passes=load-store-opt

define i32 @index_may_wrap(ptr %p, i32 %i) {
  %first = getelementptr i32, ptr %p, i32 %i
  %a = load i32, ptr %first
  %j = add i32 %i, 1
  %second = getelementptr i32, ptr %p, i32 %j
  %b = load i32, ptr %second
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @store_may_alias(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 %a, ptr %q
  %second = getelementptr i32, ptr %p, i64 1
  %b = load i32, ptr %second
  ret i32 %b
}

define i32 @load_may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %r = load i32, ptr %q
  %second = getelementptr i32, ptr %p, i64 1
  store i32 2, ptr %second
  ret i32 %r
}

define i32 @call_may_not_return(ptr %p) {
  %a = load i32, ptr %p
  call void @check(i32 %a)
  %second = getelementptr i32, ptr %p, i64 1
  %b = load i32, ptr %second
  ret i32 %b
}

define void @volatile_and_narrow(ptr %p, ptr %q) {
  store volatile i32 1, ptr %p
  %second = getelementptr i32, ptr %p, i64 1
  store i32 2, ptr %second
  store i8 1, ptr %q
  %next = getelementptr i8, ptr %q, i64 1
  store i8 2, ptr %next
  ret void
}

declare void @check(i32) memory(none)
