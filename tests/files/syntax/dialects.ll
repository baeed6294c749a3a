; RUN: irpad opt -passes=inject-printf<none>
; RUN: irpad opt -passes=inject-printf<none> --llvm-version 14
; RUN: irpad opt --llvm-version 22
; With no pointer and no other sign of its age, a module gets ptr and nothing newer.
define <2 x i8> @f() {
  ret <2 x i8> <i8 1, i8 1>
}
