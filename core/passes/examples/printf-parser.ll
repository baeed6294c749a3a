; RUN: irpad opt -passes=printf-parser
; The call takes three words of the buffer, and stores its arguments and the
; number of its format there. A record that finds no room goes to a spill area.
target triple = "spir64"

@format = private addrspace(2) constant [11 x i8] c"%d: %v2hd\0A\00"

define spir_kernel void @show(i32 %id, <2 x i16> %pair) {
  call spir_func i32 (ptr addrspace(2), ...)
      @printf(ptr addrspace(2) @format, i32 %id, <2 x i16> %pair)
  ret void
}

declare spir_func i32 @printf(ptr addrspace(2), ...)
