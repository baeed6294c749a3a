; RUN: irpad run %s --global-size 3
; RUN: irpad run %s -passes='printf-parser,strip-metadata,igc-verify<strict>' --global-size 3
; RUN: irpad run %s -passes='beignet,igc-verify<strict>' --global-size 3
; RUN: irpad run %s -passes='printf-parser<bytes=100>' --global-size 3
; The first three print the same. The last loses what does not fit, and says so.
target triple = "spir64"

@round = private addrspace(2) constant [20 x i8] c"%lu.%d %s %*.1f %%\0A\00"
@vectors = private addrspace(2) constant [18 x i8] c"%#v3hhx %.1v2hlf\0A\00"
@odd = private addrspace(2) constant [8 x i8] c"odd %d\0A\00"
@even = private addrspace(2) constant [9 x i8] c"even %i\0A\00"
@word = private addrspace(2) constant [5 x i8] c"word\00"

define spir_kernel void @talk() {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sitofp i32 %i to double
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @round, i64 %id, i32 %i, ptr addrspace(2) @word, i32 5, double %x)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  call spir_func void @_Z7barrierj(i32 1)
  %byte = trunc i64 %id to i8
  %bytes = insertelement <3 x i8> <i8 1, i8 -1, i8 poison>, i8 %byte, i32 2
  %result = call spir_func i32 (ptr addrspace(2), ...) @__gen_ocl_printf_stub(ptr addrspace(2) @vectors, <3 x i8> %bytes, <2 x float> <float 1.5, float -2.0>)
  %is_odd = trunc i64 %id to i1
  %format = select i1 %is_odd, ptr addrspace(2) @odd, ptr addrspace(2) @even
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 %result)
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i32 @printf(ptr addrspace(2), ...)
declare spir_func i32 @__gen_ocl_printf_stub(ptr addrspace(2), ...)
