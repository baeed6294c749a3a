; Beignet carries the top N bits of the low half into the high half with `lshr` by 64 - N.
; For a shift by 0 that is a shift by the whole width, which is poison.

define i128 @src(i128 %x) {
  %r = shl i128 %x, 0
  ret i128 %r
}

define <2 x i64> @tgt(<2 x i64> %x) {
  %x.lo = extractelement <2 x i64> %x, i32 0
  %x.hi = extractelement <2 x i64> %x, i32 1
  %r.lo = shl i64 %x.lo, 0
  %r.lo.shr = lshr i64 %x.lo, 64
  %r.hi.shl = shl i64 %x.hi, 0
  %r.or = or i64 %r.lo.shr, %r.hi.shl
  %r.0 = insertelement <2 x i64> poison, i64 %r.lo, i32 0
  %r = insertelement <2 x i64> %r.0, i64 %r.or, i32 1
  ret <2 x i64> %r
}
