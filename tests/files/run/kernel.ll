; RUN: irpad run %s --fn reverse --global-size 6 --local-size 3 -- '[6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6]' '[3 x i32] undef'
; RUN: irpad run %s --fn count --global-size 4 --local-size 2 -- 'i32 0' '[4 x i32] zeroinitializer'
; RUN: irpad run %s --fn ids --global-size 2,2 --local-size 1,2
; RUN: irpad run %s --fn diverge --global-size 2
; RUN: irpad run %s --fn reverse --global-size 2 -- 'i32 1' '[2 x i32] undef'

target triple = "spir64"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@shared = internal addrspace(3) global i32 undef
@format = addrspace(2) constant [26 x i8] c"%v3ld in group %ld of %ld\00"
@newline = addrspace(2) constant [2 x i8] c"\0A\00"

define spir_kernel void @reverse(ptr addrspace(1) %data, ptr addrspace(3) %tile) {
  %global = call spir_func i64 @_Z13get_global_idj(i32 0)
  %local = call spir_func i64 @_Z12get_local_idj(i32 0)
  %size = call spir_func i64 @get_local_size(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %global
  %x = load i32, ptr addrspace(1) %own
  %slot = getelementptr i32, ptr addrspace(3) %tile, i64 %local
  store i32 %x, ptr addrspace(3) %slot
  call spir_func void @_Z7barrierj(i32 1)
  %last = sub i64 %size, 1
  %mirror = sub i64 %last, %local
  %other = getelementptr i32, ptr addrspace(3) %tile, i64 %mirror
  %y = load i32, ptr addrspace(3) %other
  store i32 %y, ptr addrspace(1) %own
  ret void
}

; The first work-item of each group finds local memory unwritten.
define spir_kernel void @count(ptr addrspace(1) %counter, ptr addrspace(1) %seen) {
  %ticket = call spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) %counter)
  %old = call spir_func i32 @_Z11atomic_xchgPU3AS3Vii(ptr addrspace(3) @shared, i32 %ticket)
  %slot = getelementptr i32, ptr addrspace(1) %seen, i32 %ticket
  store i32 %old, ptr addrspace(1) %slot
  ret void
}

define spir_kernel void @ids() {
  %id = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %group = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %groups = call spir_func i64 @_Z14get_num_groupsj(i32 0)
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, <3 x i64> %id, i64 %group, i64 %groups)
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @newline)
  ret void
}

define spir_kernel void @diverge() {
  %local = call spir_func i64 @_Z12get_local_idj(i32 0)
  %first = icmp eq i64 %local, 0
  br i1 %first, label %done, label %wait
wait:
  call spir_func void @_Z7barrierj(i32 1)
  br label %done
done:
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @get_local_size(i32)
declare spir_func i64 @_Z14get_num_groupsj(i32)
declare spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1))
declare spir_func i32 @_Z11atomic_xchgPU3AS3Vii(ptr addrspace(3), i32)
declare spir_func i32 @printf(ptr addrspace(2), ...)
