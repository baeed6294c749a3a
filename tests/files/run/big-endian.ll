; RUN: irpad run %s --trace -- '[4 x i8] zeroinitializer'

target datalayout = "E-p:32:32"

define i16 @order(ptr %p) {
  store i32 u0x01020304, ptr %p
  %lanes = bitcast i32 u0x01020304 to <2 x i16>
  %bits = bitcast <8 x i1> <i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 1> to i8
  %second = getelementptr i16, ptr %p, i32 1
  %half = load i16, ptr %second
  ret i16 %half
}
