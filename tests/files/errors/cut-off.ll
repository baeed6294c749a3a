; RUN: irpad opt
define void @f() {
  ret void

@text = constant [2 x i8] c"a
