; RUN: irpad opt -passes=dse
; A library function is known by its name and its prototype, unless an attribute forbids that.

declare void @free(ptr)
declare void @_ZdlPv(ptr) nobuiltin
declare ptr @memset(ptr, i32, i64)
declare i32 @strcpy(ptr, ptr)

define void @freed(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define void @nobuiltin_call(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p) nobuiltin
  ret void
}

define void @no_builtins(ptr %p) "no-builtins" {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define void @no_builtin_free(ptr %p) "no-builtin-free" {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define void @delete_expression(ptr %p) {
  store i8 1, ptr %p
  call void @_ZdlPv(ptr %p) builtin
  ret void
}

define void @replaceable_operator(ptr %p) {
  store i8 1, ptr %p
  call void @_ZdlPv(ptr %p)
  ret void
}

define void @unread_memset() {
  %buffer = alloca [8 x i8]
  call ptr @memset(ptr nocapture %buffer, i32 0, i64 8)
  ret void
}

define void @wrong_prototype(ptr %text) {
  %buffer = alloca [8 x i8]
  call i32 @strcpy(ptr nocapture %buffer, ptr %text)
  ret void
}
