; RUN: irpad opt -passes=inline
; RUN: irpad run -passes=inline
; Typed pointers: a byval copy, allocas in a loop, and two functions that call each other.
%pair = type { i32, i32 }

define internal i32 @spoil(%pair* byval(%pair) align 16 %p) {
  %first = getelementptr %pair, %pair* %p, i32 0, i32 0
  %old = load i32, i32* %first
  store i32 100, i32* %first
  ret i32 %old
}

define internal i32 @scratch(i32 %n) alwaysinline {
  %fixed = alloca i32
  %sized = alloca i32, i32 %n
  store i32 %n, i32* %sized
  %read = load i32, i32* %sized
  store i32 %read, i32* %fixed
  %again = load i32, i32* %fixed
  ret i32 %again
}

define internal i1 @even(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %more
more:
  %less = sub i32 %n, 1
  %odd = tail call i1 @odd(i32 %less)
  br label %done
done:
  %answer = phi i1 [ true, %entry ], [ %odd, %more ]
  ret i1 %answer
}

define internal i1 @odd(i32 %n) {
  %even = call i1 @even(i32 %n)
  %not = xor i1 %even, true
  ret i1 %not
}

define i32 @main() {
entry:
  %p = alloca %pair, align 16
  store %pair { i32 3, i32 4 }, %pair* %p
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %grown, %loop ]
  %first = call i32 @spoil(%pair* byval(%pair) align 16 %p)
  %same = call i32 @scratch(i32 %first)
  %grown = add i32 %sum, %same
  %more = icmp ult i32 %grown, 10
  br i1 %more, label %loop, label %exit
exit:
  %odd = call i1 @odd(i32 1)
  %bit = zext i1 %odd to i32
  %result = add i32 %grown, %bit
  ret i32 %result
}
