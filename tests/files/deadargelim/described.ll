; RUN: irpad opt -passes=deadargelim
; IGC's metadata describes the parameters of a function by their places, so they stay.

define internal i8 @described(i8 %unused) {
  ret i8 0
}

define void @caller(i8* %p) {
  %r = call i8 @described(i8 1)
  ret void
}

!functions = !{!0}
!0 = !{i8 (i8)* @described}
