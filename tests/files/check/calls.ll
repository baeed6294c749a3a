; RUN: irpad check --budget=6000000
; DIFFERS: most of these targets are wrong on purpose.
; Unknown functions, and those that an optimiser knows.

@g = global i8 0
@format = private constant [3 x i8] c"%d\00"
@line = private constant [2 x i8] c"\0A\00"
@string = private constant [3 x i8] c"%s\00"

declare void @effect(i8)
declare void @update(ptr)
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @peek() memory(read) nounwind willreturn
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
declare i32 @sprintf(ptr, ptr, ...)
declare ptr @strcpy(ptr, ptr)
declare ptr @malloc(i64)
declare void @free(ptr)

define void @src_order() {
  call void @effect(i8 1)
  call void @effect(i8 2)
  ret void
}

define void @tgt_order() {
  call void @effect(i8 2)
  call void @effect(i8 1)
  ret void
}

define void @src_dropped() {
  call void @effect(i8 1)
  ret void
}

define void @tgt_dropped() {
  ret void
}

define i8 @src_merged(i8 %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt_merged(i8 %x) {
  ret i8 0
}

define i8 @src_merged_past_a_store() {
  %a = call i8 @peek()
  store i8 1, ptr @g
  %b = call i8 @peek()
  ret i8 %b
}

define i8 @tgt_merged_past_a_store() {
  %a = call i8 @peek()
  store i8 1, ptr @g
  ret i8 %a
}

define void @src_sunk_store() {
  store i8 1, ptr @g
  call void @effect(i8 0)
  store i8 2, ptr @g
  ret void
}

define void @tgt_sunk_store() {
  call void @effect(i8 0)
  store i8 2, ptr @g
  ret void
}

define i8 @src_forwarded_load() {
  store i8 1, ptr @g
  call void @effect(i8 0)
  %r = load i8, ptr @g
  ret i8 %r
}

define i8 @tgt_forwarded_load() {
  store i8 1, ptr @g
  call void @effect(i8 0)
  ret i8 1
}

define i8 @src_hoisted_division(i8 %x) {
  call void @effect(i8 0)
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt_hoisted_division(i8 %x) {
  %r = udiv i8 1, %x
  call void @effect(i8 0)
  ret i8 %r
}

define void @src_local_contents() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @update(ptr %p)
  ret void
}

define void @tgt_local_contents() {
  %p = alloca i8
  store i8 2, ptr %p
  call void @update(ptr %p)
  ret void
}

define i8 @src_local_written() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @update(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_local_written() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @update(ptr %p)
  ret i8 1
}

define void @src_printed_number() {
  %n = call i32 (ptr, ...) @printf(ptr @format, i32 1)
  ret void
}

define void @tgt_printed_number() {
  %n = call i32 (ptr, ...) @printf(ptr @format, i32 2)
  ret void
}

define void @src_library() {
  %n = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}

define void @tgt_library() {
  %n = call i32 @putchar(i32 10)
  ret void
}

define i8 @src_heap(i8 %x) {
  %p = call ptr @malloc(i64 1)
  store i8 %x, ptr %p
  %r = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %r
}

define i8 @tgt_heap(i8 %x) {
  ret i8 %x
}

define void @src_library_may_be_undefined(ptr %to, ptr %from) {
  %n = call i32 (ptr, ptr, ...) @sprintf(ptr %to, ptr @string, ptr %from)
  ret void
}

define void @tgt_library_may_be_undefined(ptr %to, ptr %from) {
  %r = call ptr @strcpy(ptr %to, ptr %from)
  ret void
}
