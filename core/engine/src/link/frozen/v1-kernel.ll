; Σ += x, in 128 bits.
define spir_kernel void @sum(i128 addrspace(1)* %total, i64 %x) {
entry:
  %old = load i128, i128 addrspace(1)* %total, align 16
  %wide = zext i64 %x to i128
  %new = add i128 %old, %wide
  store i128 %new, i128 addrspace(1)* %total, align 16
  ret void
}
