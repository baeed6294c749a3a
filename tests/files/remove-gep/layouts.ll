; RUN: irpad opt -passes=remove-gep
; Vectors, an index narrower than its pointer, and pointers that are no integers.

target datalayout = "e-p:64:64-p1:64:64:64:32-ni:2"

define <2 x ptr> @one_base(ptr %p, <2 x i32> %i, i64 %j) {
  %q = getelementptr [4 x i16], ptr %p, <2 x i32> %i, i64 %j
  ret <2 x ptr> %q
}

define <2 x ptr> @one_field(<2 x ptr> %p) {
  %q = getelementptr { i8, i32 }, <2 x ptr> %p, i64 -1, i32 1
  ret <2 x ptr> %q
}

define ptr addrspace(1) @low_half_wraps(ptr addrspace(1) %p, i64 %i) {
  %q = getelementptr i16, ptr addrspace(1) %p, i64 %i
  ret ptr addrspace(1) %q
}

define i16 @inside_an_object(ptr addrspace(1) %p, i8 %i) {
  %q = getelementptr inbounds i16, ptr addrspace(1) %p, i8 %i
  %r = load i16, ptr addrspace(1) %q
  ret i16 %r
}

define ptr addrspace(2) @non_integral(ptr addrspace(2) %p) {
  %q = getelementptr i8, ptr addrspace(2) %p, i64 1
  ret ptr addrspace(2) %q
}
