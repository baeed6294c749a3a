; RUN: irpad opt -passes=mem2reg
; %sum and %i need phis at the top of the loop. %square is dead there, so
; it gets none.
define i32 @sum_of_squares(i32 %n) {
entry:
  %sum = alloca i32
  %i = alloca i32
  %square = alloca i32
  store i32 0, ptr %sum
  store i32 0, ptr %i
  br label %loop

loop:
  %k = load i32, ptr %i
  %more = icmp slt i32 %k, %n
  br i1 %more, label %body, label %exit

body:
  %product = mul i32 %k, %k
  store i32 %product, ptr %square
  %old = load i32, ptr %sum
  %term = load i32, ptr %square
  %new = add i32 %old, %term
  store i32 %new, ptr %sum
  %next = add i32 %k, 1
  store i32 %next, ptr %i
  br label %loop

exit:
  %result = load i32, ptr %sum
  ret i32 %result
}
