; RUN: irpad opt -passes='function-attrs<remarks>'
define i32 @get(i32* %p) {
  %v = load i32, i32* %p
  ret i32 %v
}
