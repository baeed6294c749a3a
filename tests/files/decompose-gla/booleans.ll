; RUN: irpad opt -passes=decompose-gla
; RUN: irpad opt -passes='decompose-gla<not;any>'

define i1 @none(<2 x i1> %v) {
  %not = call <2 x i1> @llvm.gla.not.v2i1.v2i1(<2 x i1> %v)
  %all = call i1 @llvm.gla.all.v2i1(<2 x i1> %not)
  ret i1 %all
}

define i1 @scalar(i1 %c) {
  %any = call i1 @llvm.gla.any.i1(i1 %c)
  ret i1 %any
}

declare <2 x i1> @llvm.gla.not.v2i1.v2i1(<2 x i1>)
declare i1 @llvm.gla.all.v2i1(<2 x i1>)
declare i1 @llvm.gla.any.i1(i1)
