; RUN: irpad opt -passes='simplifycfg<switch-to-lookup;switch-range-to-icmp;forward-switch-cond;hoist-common-insts;sink-common-insts>'
; RUN: irpad opt -passes='simplifycfg<switch-to-arithmetic;no-speculate-blocks>'
target datalayout = "n8:16:32:64"
declare void @left(i32)
declare void @right()

define i32 @table_line_and_bits(i8 %x) {
entry:
  switch i8 %x, label %join [ i8 2, label %a
                              i8 3, label %b
                              i8 4, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %table = phi i32 [ 0, %entry ], [ 31, %a ], [ 28, %b ], [ 30, %c ]
  %line = phi i32 [ 0, %entry ], [ 10, %a ], [ 20, %b ], [ 30, %c ]
  %bits = phi i1 [ false, %entry ], [ true, %a ], [ true, %b ], [ false, %c ]
  %r = select i1 %bits, i32 %table, i32 %line
  ret i32 %r
}

define void @range(i8 %x) {
entry:
  switch i8 %x, label %done [ i8 7, label %inside
                              i8 5, label %inside
                              i8 6, label %inside ]
inside:
  call void @right()
  br label %done
done:
  ret void
}

define i32 @forwarded(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 17, label %join
                                i32 90, label %call ]
call:
  call void @left(i32 0)
  br label %join
other:
  call void @right()
  br label %join
join:
  %r = phi i32 [ 17, %entry ], [ 1, %call ], [ 2, %other ]
  ret i32 %r
}

define void @common(i1 %c, ptr %p) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %a = load i32, ptr %p
  call void @left(i32 %a)
  store i32 1, ptr %p
  br label %join
no:
  %b = load i32, ptr %p
  call void @right()
  store i32 %b, ptr %p
  br label %join
join:
  ret void
}

define i32 @speculated(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %next = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %next, %then ], [ %x, %entry ]
  ret i32 %r
}
