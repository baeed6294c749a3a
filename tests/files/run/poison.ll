; RUN: irpad run %s --fn flags --trace
; RUN: irpad run %s --fn undef_bits --trace

define void @flags() {
  %nsw = add nsw <2 x i8> <i8 127, i8 -1>, <i8 1, i8 1>
  %nuw = add nuw <2 x i8> <i8 127, i8 -1>, <i8 1, i8 1>
  %mul = mul nsw <3 x i8> <i8 -1, i8 16, i8 -16>, <i8 -128, i8 8, i8 8>
  %shift = shl <2 x i8> <i8 1, i8 1>, <i8 7, i8 8>
  %exact = lshr exact <2 x i8> <i8 4, i8 5>, <i8 1, i8 1>
  %disjoint = or disjoint <2 x i8> <i8 1, i8 3>, <i8 2, i8 2>
  %nneg = zext nneg <2 x i8> <i8 1, i8 -1> to <2 x i16>
  %trunc = trunc nsw <2 x i16> <i16 -128, i16 128> to <2 x i8>
  %samesign = icmp samesign ult <2 x i8> <i8 1, i8 1>, <i8 2, i8 -2>
  %nnan = fdiv nnan <2 x float> <float 1.0, float 0.0>, zeroinitializer
  %range = fptosi <2 x float> <float -128.5, float 128.0> to <2 x i8>
  %unchosen = select i1 true, i8 1, i8 poison
  %and = and i8 poison, 0
  %spread = bitcast <2 x i8> %nsw to i16
  %frozen = freeze <2 x i8> %nuw
  %lane = extractelement <2 x i8> %frozen, i32 2
  %abs = call <2 x i8> @llvm.abs.v2i8(<2 x i8> <i8 -127, i8 -128>, i1 true)
  %zeros = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> <i8 1, i8 0>, i1 true)
  %overflow = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> %nsw, <2 x i8> %nsw)
  ret void
}

; A bit-field is set by reading a word that nothing has written.
define i8 @undef_bits() {
  %p = alloca i8
  %word = load i8, ptr %p
  %cleared = and i8 %word, -16
  %set = or i8 %cleared, 5
  store i8 %set, ptr %p
  %again = load i8, ptr %p
  %never = icmp eq i8 %again, 0
  %maybe = icmp eq i8 %again, 21
  %field = and i8 %again, 15
  ret i8 %field
}
