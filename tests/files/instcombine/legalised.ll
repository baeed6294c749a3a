; RUN: irpad opt -passes=expand-large-integers,promote-integers,instcombine,igc-verify<strict>
; What the integer passes leave is tidied, and stays legal.

define i1 @odd(i24 %a, i24 %b) {
  %sum = add i24 %a, %b
  %eighth = ashr i24 %sum, 3
  %r = icmp slt i24 %eighth, %a
  ret i1 %r
}

define i128 @low_half(i128 %a) {
  %r = and i128 %a, 18446744073709551615
  ret i128 %r
}
