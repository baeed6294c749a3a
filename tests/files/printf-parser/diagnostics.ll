; RUN: irpad opt -passes=printf-parser -disable-output
; Each call draws a warning. Those from @width on are lowered all the same.
target triple = "spir64"

@missing = addrspace(2) constant [6 x i8] c"%d %d\00"
@kind = addrspace(2) constant [3 x i8] c"%f\00"
@letter = addrspace(2) constant [3 x i8] c"%y\00"
@cut = addrspace(2) constant [3 x i8] c"%5\00"
@count = addrspace(2) constant [3 x i8] c"%n\00"
@lanes = addrspace(2) constant [7 x i8] c"%v5hld\00"
@shape = addrspace(2) constant [7 x i8] c"%v4hlf\00"
@star = addrspace(2) constant [4 x i8] c"%*d\00"
@wide = addrspace(2) constant [4 x i8] c"%ls\00"
@width = addrspace(2) constant [3 x i8] c"%d\00"
@element = addrspace(2) constant [6 x i8] c"%v2hd\00"
@bare = addrspace(2) constant [5 x i8] c"%v2f\00"
@scalar = addrspace(2) constant [5 x i8] c"%hld\00"
@long = addrspace(2) constant [5 x i8] c"%lld\00"
@extra = addrspace(2) constant [3 x i8] c"%d\00"

define spir_kernel void @faults(ptr addrspace(2) %unknown) {
  call i32 (...) @printf(ptr addrspace(2) %unknown)
  call i32 (...) @printf(ptr addrspace(2) @missing, i32 1)
  call i32 (...) @printf(ptr addrspace(2) @kind, i32 1)
  call i32 (...) @printf(ptr addrspace(2) @letter, i32 1)
  call i32 (...) @printf(ptr addrspace(2) @cut)
  call i32 (...) @printf(ptr addrspace(2) @count, ptr null)
  call i32 (...) @printf(ptr addrspace(2) @lanes, <5 x i32> poison)
  call i32 (...) @printf(ptr addrspace(2) @shape, <2 x float> poison)
  call i32 (...) @printf(ptr addrspace(2) @star, i64 1, i32 1)
  call i32 (...) @printf(ptr addrspace(2) @wide, ptr null)
  call i32 (...) @printf(ptr addrspace(2) @width, i64 1)
  call i32 (...) @printf(ptr addrspace(2) @element, <2 x i8> poison)
  call i32 (...) @printf(ptr addrspace(2) @bare, <2 x float> poison)
  call i32 (...) @printf(ptr addrspace(2) @scalar, i32 1)
  call i32 (...) @printf(ptr addrspace(2) @long, i64 1)
  call i32 (...) @printf(ptr addrspace(2) @extra, i32 1, i32 2)
  ret void
}

declare i32 @printf(...)
