; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

target datalayout = "e-i64:64-n8:16:32:64"

@hello = constant [7 x i8] c"hello\0A\00"
@help = constant [5 x i8] c"help\00"

declare ptr @memcpy(ptr, ptr, i64)
declare i32 @isdigit(i32)
declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)
declare i32 @strncmp(ptr, ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare double @pow(double, double)
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)

define ptr @library_as_intrinsic(ptr %p, ptr %q, i64 %n) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 %n)
  ret ptr %r
}

define i32 @library_on_integer(i32 %x) {
  %r = call i32 @isdigit(i32 %x)
  ret i32 %r
}

define i64 @library_length() {
  %r = call i64 @strlen(ptr @hello)
  ret i64 %r
}

define ptr @library_search() {
  %r = call ptr @strchr(ptr @hello, i32 108)
  ret ptr %r
}

define i32 @library_comparison() {
  %r = call i32 @strncmp(ptr @hello, ptr @help, i64 3)
  ret i32 %r
}

define ptr @library_string_copy(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @help)
  ret ptr %r
}

define double @library_square(double %x) {
  %r = call double @pow(double %x, double 2.0) memory(none)
  ret double %r
}

define void @library_print() {
  %r = call i32 (ptr, ...) @printf(ptr @hello)
  ret void
}

define void @library_free_null() {
  call void @free(ptr null)
  ret void
}

define void @allocation_never_read() {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}

define i64 @not_a_builtin() {
  %r = call i64 @strlen(ptr @hello) nobuiltin
  ret i64 %r
}

define i32 @count_is_used() {
  %r = call i32 (ptr, ...) @printf(ptr @hello)
  ret i32 %r
}
