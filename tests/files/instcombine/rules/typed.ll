; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

define i32* @gep_of_gep([4 x i32]* %p, i64 %i) {
  %a = getelementptr [4 x i32], [4 x i32]* %p, i64 0, i64 0
  %r = getelementptr i32, i32* %a, i64 %i
  ret i32* %r
}
