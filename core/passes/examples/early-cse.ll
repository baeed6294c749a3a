; RUN: irpad opt -passes='early-cse<memssa>'
; The second sum and the first store go. With <memssa> so does the load, since
; a store to %q cannot change %p. Try it without.

define i32 @repeats(ptr noalias %p, ptr %q, i32 %x, i32 %y) {
  %a = add i32 %x, %y
  store i32 0, ptr %p
  %b = add i32 %y, %x
  store i32 %b, ptr %p
  store i32 %a, ptr %q
  %c = load i32, ptr %p
  ret i32 %c
}
