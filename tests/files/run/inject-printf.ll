; RUN: irpad run %s -passes=inject-printf --global-size 2 -- '[2 x float] [float 1.0, float 2.5]'

target datalayout = "e-p:32:32"

define spir_kernel void @double(float addrspace(1)* %data) {
  %id = call spir_func i32 @_Z13get_global_idj(i32 0)
  %at = getelementptr float, float addrspace(1)* %data, i32 %id
  %x = load float, float addrspace(1)* %at
  %twice = fadd float %x, %x
  store float %twice, float addrspace(1)* %at
  ret void
}

declare spir_func i32 @_Z13get_global_idj(i32)
