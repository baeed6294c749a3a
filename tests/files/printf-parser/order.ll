; RUN: irpad run %s -passes=printf-parser --global-size 2
; A call that stays prints in its turn, and a run that stops shows what was
; printed before.
target triple = "spir64"

@text = private addrspace(2) constant [4 x i8] c"%s\0A\00"
@first = private addrspace(2) constant [6 x i8] c"first\00"
@third = private addrspace(2) constant [6 x i8] c"third\00"

define spir_kernel void @mixed() {
  %own = alloca [7 x i8]
  store [7 x i8] c"second\00", ptr %own
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, ptr addrspace(2) @first)
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, ptr %own)
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, ptr addrspace(2) @third)
  unreachable
}

declare i32 @printf(ptr addrspace(2), ...)
