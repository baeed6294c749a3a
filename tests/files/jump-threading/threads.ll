; RUN: irpad opt -passes='jump-threading<remarks>'

declare void @use(i32)
declare void @barrier() convergent

define i32 @used_below(i32 %x, i32 %y) {
entry:
  %big = icmp ugt i32 %x, 10
  br i1 %big, label %side, label %test
side:
  call void @use(i32 0)
  br label %test
test:
  %sum = add i32 %x, %y
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %rare, label %exit
rare:
  call void @use(i32 1)
  br label %exit
exit:
  ret i32 %sum
}

define i32 @stored(ptr %p, i1 %c) {
entry:
  br i1 %c, label %side, label %test
side:
  store i32 0, ptr %p
  br label %test
test:
  %loaded = load i32, ptr %p
  switch i32 %loaded, label %other [ i32 0, label %zero ]
zero:
  ret i32 5
other:
  ret i32 %loaded
}

define i32 @unfolded(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %side, label %test
side:
  %chosen = select i1 %d, i32 0, i32 %x
  br label %test
test:
  %merged = phi i32 [ %chosen, %side ], [ %x, %entry ]
  %zero = icmp eq i32 %merged, 0
  br i1 %zero, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define i32 @convergent_stays(i1 %c) {
entry:
  br i1 %c, label %side, label %test
side:
  call void @use(i32 0)
  br label %test
test:
  call void @barrier()
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define i32 @costly_stays(i1 %c) {
entry:
  br i1 %c, label %side, label %test
side:
  call void @use(i32 0)
  br label %test
test:
  call void @use(i32 1)
  call void @use(i32 2)
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define i8 @header_stays(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 9
  br i1 %more, label %body, label %exit
body:
  %next = add i8 %i, %n
  br label %loop
exit:
  ret i8 %i
}
