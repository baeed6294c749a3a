; RUN: irpad opt --llvm-version 14
define <2 x i16> @f(<2 x i8> %x) {
  %wide = zext nneg <2 x i8> %x to <2 x i16>
  %set = or disjoint <2 x i16> %wide, splat (i16 256)
  ret <2 x i16> %set
}
