; RUN: irpad opt -passes=remove-gep
; A variable index costs a multiply and an add; all constant indices share one
; add. Local pointers have 32 bits here, so their arithmetic does too.

target datalayout = "e-p:64:64-p3:32:32"

%Particle = type { i32, [3 x float] }

define void @copy(ptr addrspace(1) %all, ptr addrspace(3) %heights, i32 %i) {
  %from = getelementptr %Particle, ptr addrspace(1) %all, i32 %i, i32 1, i32 2
  %height = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(3) %heights, i32 %i
  store float %height, ptr addrspace(3) %to
  ret void
}
