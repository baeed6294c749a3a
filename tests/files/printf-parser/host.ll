; RUN: irpad opt -passes=printf-parser
; A host program's printf stays, and its format is not OpenCL's to judge.
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [6 x i8] c"%lld\0A\00"

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @format, i64 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)
