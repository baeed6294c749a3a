; RUN: irpad opt -passes=strip-metadata
; !range promises something of a value, so it stays. The rest
; only describes the kernel.
define spir_kernel void @copy(ptr addrspace(1) %p) !kernel_arg_type !0 {
entry:
  %flag = load i8, ptr addrspace(1) %p, align 1, !range !1
  store i8 %flag, ptr addrspace(1) %p, align 1
  ret void
}

!llvm.ident = !{!2}
!0 = !{!"bool*"}
!1 = !{i8 0, i8 2}
!2 = !{!"a compiler"}
