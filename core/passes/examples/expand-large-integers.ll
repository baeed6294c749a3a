; RUN: irpad opt -passes='expand-large-integers,igc-verify<strict>'
; Gen GPUs have no 128-bit integers. See each one
; become %x.lo and %x.hi, with carries between the two.
define spir_kernel void @saturating_sum(
    ptr addrspace(1) %total,
    ptr addrspace(1) %term,
    i64 %bias) {
entry:
  %a = load i128, ptr addrspace(1) %total, align 16
  %b = load i128, ptr addrspace(1) %term, align 16
  %wide = zext i64 %bias to i128
  %biased = xor i128 %b, %wide
  %sum = add i128 %a, %biased
  %wrapped = icmp ult i128 %sum, %a
  %new = select i1 %wrapped, i128 -1, i128 %sum
  store i128 %new, ptr addrspace(1) %total, align 16
  ret void
}
