; RUN: irpad opt -passes=expand-large-integers
target datalayout = "e-i64:64"

%List = type { i96, %List* }

@head = addrspace(1) global %List { i96 1, %List* null }
@counter = global i128 0
@callback = global void (i96 addrspace(1)*)* @bump

define void @bump(i96 addrspace(1)* %p) {
  %x = load i96, i96 addrspace(1)* %p, align 8
  %y = xor i96 %x, -1
  store i96 %y, i96 addrspace(1)* getelementptr (%List, %List addrspace(1)* @head, i32 0, i32 0), align 8
  ret void
}

define void @atomics(i128* %p) {
  %old = atomicrmw xchg i128* @counter, i128 1 seq_cst
  store atomic i128 %old, i128* %p seq_cst, align 16
  ret void
}

!callbacks = !{!0}
!0 = !{void (i96 addrspace(1)*)* @bump, i128 7, i128 18446744073709551616}
