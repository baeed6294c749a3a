; RUN: irpad opt -passes='scalarize<illegal>,igc-verify<strict>'
@rows = global [2 x <17 x i8>] zeroinitializer

define i8 @typed(i1 %second) {
  %slot = alloca <17 x i8>
  %i = zext i1 %second to i32
  %row = getelementptr [2 x <17 x i8>], [2 x <17 x i8>]* @rows, i32 0, i32 %i
  %v = load <17 x i8>, <17 x i8>* %row
  store <17 x i8> %v, <17 x i8>* %slot
  %lane = getelementptr <17 x i8>, <17 x i8>* %slot, i32 0, i32 16
  %r = load i8, i8* %lane
  ret i8 %r
}
