; RUN: irpad opt -passes=always-inline
; Only @twice is inlined, though @next is as small.
define internal i32 @twice(i32 %x) alwaysinline {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define internal i32 @next(i32 %x) {
  %sum = add i32 %x, 1
  ret i32 %sum
}

define i32 @odd(i32 %n) {
  %even = call i32 @twice(i32 %n)
  %result = call i32 @next(i32 %even)
  ret i32 %result
}
