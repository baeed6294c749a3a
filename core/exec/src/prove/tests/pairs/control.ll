define i8 @diamond(i1 %c, i8 %a, i8 %b) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi i8 [ %a, %then ], [ %b, %entry ]
  ret i8 %r
}
define i8 @diamond.proved(i1 %c, i8 %a, i8 %b) {
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}
define i8 @diamond.suspect(i1 %c, i8 %a, i8 %b) {
  %r = select i1 %c, i8 %b, i8 %a
  ret i8 %r
}

; A branch on poison is undefined, and a select is not.
define i8 @selects(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @selects.suspect(i1 %c) {
  br i1 %c, label %one, label %two
one:
  ret i8 1
two:
  ret i8 2
}

define i1 @cases(i8 %x) {
  switch i8 %x, label %no [ i8 4, label %yes i8 5, label %yes i8 6, label %never ]
yes:
  ret i1 true
no:
  ret i1 false
never:
  unreachable
}
define i1 @cases.proved(i8 %x) {
  %d = sub i8 %x, 4
  %r = icmp ult i8 %d, 3
  ret i1 %r
}
define i1 @cases.suspect(i8 %x) {
  %d = sub i8 %x, 4
  %r = icmp ult i8 %d, 4
  ret i1 %r
}

define i32 @nested(i32 %x) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %start = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %start, %outer ], [ %sum.next, %inner ]
  %sum.next = add i32 %sum, %x
  %j.next = add i32 %j, 1
  %row.done = icmp eq i32 %j.next, 10
  br i1 %row.done, label %latch, label %inner
latch:
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i.next, 10
  br i1 %done, label %end, label %outer
end:
  ret i32 %sum.next
}
define i32 @nested.proved(i32 %x) {
  %r = mul i32 %x, 100
  ret i32 %r
}
define i32 @nested.suspect(i32 %x) {
  %r = mul i32 %x, 99
  ret i32 %r
}

; %count is used after the loop as it was in the iteration that left.
define i8 @bits(i8 %x) {
entry:
  br label %loop
loop:
  %rest = phi i8 [ %x, %entry ], [ %fewer, %body ]
  %count = phi i8 [ 0, %entry ], [ %more, %body ]
  %done = icmp eq i8 %rest, 0
  br i1 %done, label %end, label %body
body:
  %less = sub i8 %rest, 1
  %fewer = and i8 %rest, %less
  %more = add i8 %count, 1
  br label %loop
end:
  ret i8 %count
}
define i8 @bits.proved(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}
define i8 @bits.suspect.last_lap(i8 %x) {
  %all = call i8 @llvm.ctpop.i8(i8 %x)
  %r = and i8 %all, 7
  ret i8 %r
}

; These differ only after more iterations than are unrolled.
define i8 @counts(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %end, label %loop
end:
  ret i8 %i
}
define i8 @counts.unknown(i8 %n) {
  %r = and i8 %n, 127
  ret i8 %r
}

define void @ends(i1 noundef %c) {
  ret void
}
define void @ends.unknown.spins(i1 noundef %c) {
  br label %loop
loop:
  br label %loop
}
define void @ends.unknown.two_entries(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br label %a
}
