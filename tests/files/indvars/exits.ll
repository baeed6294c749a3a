; RUN: irpad opt -passes=indvars

target datalayout = "n8:16"

define i8 @triangle(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %more = add i8 %sum, %i
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %more
}

; The bounds check cannot fail, and the division is of positive numbers.
define void @checked(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %fits = icmp ult i8 %i, 10
  br i1 %fits, label %body, label %exit
body:
  %third = sdiv i8 %i, 3
  store i8 %third, ptr %p
  %next = add i8 %i, 1
  %again = icmp slt i8 %next, 5
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The counter may wrap, so its extension stays.
define void @wraps(ptr %p, i8 noundef %start, i8 noundef %end) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %wide = sext i8 %i to i16
  store i16 %wide, ptr %p
  %next = add i8 %i, 1
  %again = icmp ne i8 %next, %end
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; For n = 0 the result is 0 even if the step is poison. n * step would not be.
define i8 @untaken_step(i8 noundef %n, i8 %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %more = add i8 %sum, %step
  %next = add i8 %i, 1
  %again = icmp ne i8 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %sum
}
