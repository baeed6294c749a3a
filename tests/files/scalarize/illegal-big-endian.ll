; RUN: irpad opt -passes='scalarize<illegal>,igc-verify<strict>'
target datalayout = "E"

define i32 @reshape(i8 %x) {
  %bytes = insertelement <20 x i8> zeroinitializer, i8 %x, i32 17
  %words = bitcast <20 x i8> %bytes to <5 x i32>
  %r = extractelement <5 x i32> %words, i32 4
  ret i32 %r
}

define i1 @bits(ptr %p) {
  %mask = load <19 x i1>, ptr %p, align 1
  %r = extractelement <19 x i1> %mask, i32 4
  ret i1 %r
}
