; RUN: irpad run %s -- one two
; RUN: irpad run %s --fn leave
; RUN: irpad run %s --fn crash
; RUN: irpad run %s --fn outside
; RUN: irpad run %s --fn declared

@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 2, ptr @second, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 1, ptr @last, ptr null }]
@stderr = external global ptr
@environ = external global ptr
@bye = constant [6 x i8] c" bye\0A\00"

define void @first() {
  call i32 @putchar(i32 49)
  ret void
}

define void @second() {
  call i32 @putchar(i32 50)
  ret void
}

define void @last() {
  call i64 @write(i32 1, ptr @bye, i64 5)
  ret void
}

define i32 @main(i32 %argc, ptr %argv) {
  %slot = getelementptr ptr, ptr %argv, i32 2
  %word = load ptr, ptr %slot
  call i32 @puts(ptr %word)
  %stream = load ptr, ptr @stderr
  call i32 @fputs(ptr @bye, ptr %stream)
  %status = add i32 %argc, 256
  ret i32 %status
}

define void @leave() {
  call i32 @atexit(ptr @first)
  call void @exit(i32 42)
  unreachable
}

define void @crash() {
  call void @llvm.trap()
  unreachable
}

define void @outside() {
  call i32 @getchar()
  ret void
}

define ptr @declared() {
  %all = load ptr, ptr @environ
  ret ptr %all
}

declare i32 @putchar(i32)
declare i32 @puts(ptr)
declare i32 @fputs(ptr, ptr)
declare i64 @write(i32, ptr, i64)
declare i32 @atexit(ptr)
declare void @exit(i32)
declare i32 @getchar()
declare void @llvm.trap()
