; RUN: irpad opt -passes=infer-address-spaces
; The load reads local memory directly. The store may go to either of two spaces, so it stays generic.
target triple = "spir64"

define spir_func void @move(ptr addrspace(3) %local, ptr addrspace(1) %global, i64 %i, i1 %keep) {
  %near = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %far = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %from = getelementptr inbounds float, ptr addrspace(4) %near, i64 %i
  %value = load float, ptr addrspace(4) %from, align 4
  %to = select i1 %keep, ptr addrspace(4) %near, ptr addrspace(4) %far
  store float %value, ptr addrspace(4) %to, align 4
  ret void
}
