; RUN: irpad run %s --fn collectives --global-size 6 -- '[6 x <4 x i32>] zeroinitializer'
; RUN: irpad run %s --fn divergent --global-size 4 -- '[4 x i32] zeroinitializer'

; Six work-items are a sub-group of four and one of two.
define spir_kernel void @collectives(ptr addrspace(1) %out) !intel_reqd_sub_group_size !0 {
  %id = call i32 @get_global_id(i32 0)
  %scan = call i32 @_Z28sub_group_scan_exclusive_addj(i32 %id)
  %total = call i32 @_Z21work_group_reduce_addj(i32 %id)
  %other = call i32 @_Z27intel_sub_group_shuffle_xorjj(i32 %id, i32 1)
  %size = call i32 @_Z18get_sub_group_sizev()
  %a = insertelement <4 x i32> poison, i32 %scan, i32 0
  %b = insertelement <4 x i32> %a, i32 %total, i32 1
  %c = insertelement <4 x i32> %b, i32 %other, i32 2
  %d = insertelement <4 x i32> %c, i32 %size, i32 3
  %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %d, ptr addrspace(1) %place
  ret void
}

; Only the odd lanes are in the first sum, and the others wait for them at the second: 4 + 4.
; `!opencl.kernels` makes it a kernel.
define void @divergent(ptr addrspace(1) %out) {
entry:
  %id = call i32 @get_global_id(i32 0)
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %odd, label %all

odd:
  %first = call i32 @llvm.genx.GenISA.WaveAll.i32(i32 %id, i8 0, i32 0)
  br label %all

all:
  %value = phi i32 [ %first, %odd ], [ 0, %entry ]
  %second = call i32 @llvm.genx.GenISA.WaveAll.i32(i32 %value, i8 0, i32 0)
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %second, ptr addrspace(1) %place
  ret void
}

declare i32 @get_global_id(i32)
declare i32 @_Z28sub_group_scan_exclusive_addj(i32)
declare i32 @_Z21work_group_reduce_addj(i32)
declare i32 @_Z27intel_sub_group_shuffle_xorjj(i32, i32)
declare i32 @_Z18get_sub_group_sizev()
declare i32 @llvm.genx.GenISA.WaveAll.i32(i32, i8, i32)

!opencl.kernels = !{!1}

!0 = !{i32 4}
!1 = !{ptr @divergent}
