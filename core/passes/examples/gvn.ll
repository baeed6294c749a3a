; RUN: irpad opt -passes=gvn
; %again is %sum with its operands swapped. In %equal the branch has shown that
; %x is 7, which decides the second test. simplifycfg would then drop %never.

define i32 @numbers(i32 %x, i32 %y) {
entry:
  %sum = add nsw i32 %x, %y
  %is7 = icmp eq i32 %x, 7
  br i1 %is7, label %equal, label %other

equal:
  %small = icmp ult i32 %x, 5
  br i1 %small, label %never, label %done

never:
  ret i32 -1

other:
  %again = add i32 %y, %x
  %square = mul i32 %sum, %again
  ret i32 %square

done:
  ret i32 %x
}
