; Beignet splits a 128-bit `icmp ne` into halves and joins them with `and`, as it does for `eq`.
; Two numbers that differ in only one half then count as equal.

define i1 @src(i128 %a, i128 %b) {
  %ne = icmp ne i128 %a, %b
  ret i1 %ne
}

define i1 @tgt(<2 x i64> %a, <2 x i64> %b) {
  %a.lo = extractelement <2 x i64> %a, i32 0
  %a.hi = extractelement <2 x i64> %a, i32 1
  %b.lo = extractelement <2 x i64> %b, i32 0
  %b.hi = extractelement <2 x i64> %b, i32 1
  %ne.lo = icmp ne i64 %a.lo, %b.lo
  %ne.hi = icmp ne i64 %a.hi, %b.hi
  %ne = and i1 %ne.lo, %ne.hi
  ret i1 %ne
}
