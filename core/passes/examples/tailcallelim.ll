; RUN: irpad opt -passes=tailcallelim
; The multiplication after the call moves into an accumulator, and the recursion becomes a loop.
define i8 @factorial(i8 noundef %n) {
entry:
  %small = icmp ult i8 %n, 2
  br i1 %small, label %base, label %recurse

base:
  ret i8 1

recurse:
  %less = sub i8 %n, 1
  %rest = call i8 @factorial(i8 %less)
  %product = mul i8 %rest, %n
  ret i8 %product
}
