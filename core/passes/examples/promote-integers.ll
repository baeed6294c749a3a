; RUN: irpad opt -passes=promote-integers
; An i24 is held in an i32 whose top bits are garbage. They are
; cleared only before the shift, which would see them.
define void @brighten(ptr addrspace(1) %pixel, i24 %step) {
entry:
  %old = load i24, ptr addrspace(1) %pixel, align 4
  %sum = add i24 %old, %step
  %half = lshr i24 %sum, 1
  store i24 %half, ptr addrspace(1) %pixel, align 4
  ret void
}
