; expect: proved
; With an undef %c the source gives either value, and so covers the target's undef.
define i1 @src(<6 x i16> %x, <6 x i16> %y, i1 %c) {
  %all0 = select i1 %c, i1 %c, i1 false
  %x0 = extractelement <6 x i16> %x, i32 0
  %y0 = extractelement <6 x i16> %y, i32 0
  %less0 = icmp ule i16 %x0, %y0
  %all1 = select i1 %all0, i1 %less0, i1 false
  %x1 = extractelement <6 x i16> %x, i32 1
  %y1 = extractelement <6 x i16> %y, i32 1
  %less1 = icmp ule i16 %x1, %y1
  %all2 = select i1 %all1, i1 %less1, i1 false
  %x2 = extractelement <6 x i16> %x, i32 2
  %y2 = extractelement <6 x i16> %y, i32 2
  %less2 = icmp ule i16 %x2, %y2
  %all3 = select i1 %all2, i1 %less2, i1 false
  %x3 = extractelement <6 x i16> %x, i32 3
  %y3 = extractelement <6 x i16> %y, i32 3
  %less3 = icmp ule i16 %x3, %y3
  %all4 = select i1 %all3, i1 %less3, i1 false
  %x4 = extractelement <6 x i16> %x, i32 4
  %y4 = extractelement <6 x i16> %y, i32 4
  %less4 = icmp ule i16 %x4, %y4
  %all5 = select i1 %all4, i1 %less4, i1 false
  %x5 = extractelement <6 x i16> %x, i32 5
  %y5 = extractelement <6 x i16> %y, i32 5
  %less5 = icmp ule i16 %x5, %y5
  %all6 = select i1 %all5, i1 %less5, i1 false
  ret i1 %all6
}

define i1 @tgt(<6 x i16> %x, <6 x i16> %y, i1 %c) {
  %both = select i1 %c, i1 %c, i1 false
  %less = icmp ule <6 x i16> %x, %y
  %frozen = freeze <6 x i1> %less
  %all = call i1 @llvm.vector.reduce.and.v6i1(<6 x i1> %frozen)
  %r = select i1 %all, i1 %both, i1 false
  ret i1 %r
}
