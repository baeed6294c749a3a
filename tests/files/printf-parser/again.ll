; RUN: irpad run %s -passes='printf-parser,inject-printf<loads>,printf-parser' -- 'i32 7'
; A second run adds to the table of the first.
target triple = "spir64"

@format = private addrspace(2) constant [4 x i8] c"%d\0A\00"

define spir_kernel void @show(ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %x)
  ret void
}

declare i32 @printf(ptr addrspace(2), ...)
