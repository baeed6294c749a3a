; RUN: irpad opt -passes=licm

define i8 @regrouped(i8 %a, i8 %b, i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %part = add nsw i8 %i, %a
  %next = add nsw i8 %part, %b
  %below.n = icmp ult i8 %i, %n
  %below.m = icmp ult i8 %i, %m
  %more = select i1 %below.n, i1 %below.m, i1 false
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %i
}
