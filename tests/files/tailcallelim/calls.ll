; RUN: irpad opt -passes='tailcallelim<remarks>'
declare void @keep(ptr)
declare void @other()

define void @only_before_the_escape() {
  %local = alloca i32
  call void @other()
  call void @keep(ptr %local)
  call void @other()
  ret void
}

define i4 @through_a_shared_return(i4 noundef %a, i4 noundef %b) {
entry:
  %done = icmp eq i4 %b, 0
  br i1 %done, label %exit, label %more
more:
  %rest = urem i4 %a, %b
  %r = call i4 @through_a_shared_return(i4 %b, i4 %rest)
  br label %exit
exit:
  %gcd = phi i4 [ %a, %entry ], [ %r, %more ]
  ret i4 %gcd
}

define i4 @ignored_result_under_an_accumulator(i4 noundef %n) {
entry:
  %less = add i4 %n, -1
  switch i4 %n, label %sum [ i4 0, label %base
                             i4 3, label %own ]
base:
  ret i4 1
own:
  %ignored = call i4 @ignored_result_under_an_accumulator(i4 %less)
  ret i4 5
sum:
  %rest = call i4 @ignored_result_under_an_accumulator(i4 %less)
  %total = add i4 %rest, %n
  ret i4 %total
}

define i4 @subtraction_stays(i4 noundef %n) {
entry:
  %done = icmp eq i4 %n, 0
  br i1 %done, label %base, label %more
base:
  ret i4 0
more:
  %less = add i4 %n, -1
  %rest = call i4 @subtraction_stays(i4 %less)
  %difference = sub i4 %n, %rest
  ret i4 %difference
}
