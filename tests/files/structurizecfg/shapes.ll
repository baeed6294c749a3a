; RUN: irpad opt -passes=structurizecfg
declare void @work()

define void @already_structured(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  call void @work()
  br label %join
join:
  ret void
}

define i4 @two_exits(i4 noundef %n, i4 noundef %key) {
entry:
  br label %test
test:
  %i = phi i4 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i4 %i, %n
  br i1 %more, label %body, label %missing
body:
  %square = mul i4 %i, %i
  %next = add i4 %i, 1
  %hit = icmp eq i4 %square, %key
  br i1 %hit, label %found, label %test
found:
  ret i4 %next
missing:
  ret i4 -1
}

define void @switch_stays(i8 %x) {
entry:
  switch i8 %x, label %done [ i8 0, label %zero ]
zero:
  br label %done
done:
  ret void
}
