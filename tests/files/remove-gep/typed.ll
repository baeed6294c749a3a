; RUN: irpad opt -passes=remove-gep
; An address that does not move only changes its type.

define i32 @sum([2 x i32]* %pair) {
  %first = getelementptr [2 x i32], [2 x i32]* %pair, i64 0, i64 0
  %second = getelementptr i32, i32* %first, i64 1
  %a = load i32, i32* %first
  %b = load i32, i32* %second
  %r = add i32 %a, %b
  ret i32 %r
}
