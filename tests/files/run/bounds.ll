; RUN: irpad run %s --fn spin --budget 1000
; RUN: irpad run %s --fn recurse
; RUN: irpad run %s --fn ping --budget 20
; RUN: irpad run %s --fn allocate
; RUN: irpad run %s --fn fill
; RUN: irpad run %s --fn lanes
; RUN: irpad run %s --fn empty_members
; RUN: irpad run %s --fn print -- 2000000000 0
; RUN: irpad run %s --fn print -- 0 16000000
; RUN: irpad run %s --fn nothing --global-size 4000000000,4000000000 --budget 1000

@format = constant [6 x i8] c"%*.*f\00"

define void @spin() {
  br label %loop
loop:
  br label %loop
}

define void @recurse() {
  %large = insertelement <1000 x i8> poison, i8 0, i32 0
  call void @recurse()
  ret void
}

define void @ping() {
  call void @pong()
  ret void
}

define void @pong() {
  call void @ping()
  ret void
}

define void @allocate() {
  %p = alloca [1000000000000 x i8]
  ret void
}

define void @fill() {
  %p = alloca i8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 -1, i1 false)
  ret void
}

define void @lanes() {
  %sum = add <1000000000 x i8> zeroinitializer, zeroinitializer
  ret void
}

define void @empty_members() {
  %all = load [1000000 x [1000000 x {}]], ptr @format, align 1
  ret void
}

define void @print(i32 %width, i32 %precision) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %width, i32 %precision, double 0.1)
  ret void
}

define void @nothing() {
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @printf(ptr, ...)
