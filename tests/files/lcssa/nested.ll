; RUN: irpad opt -passes=lcssa

; %x leaves two loops, by two exits that then meet.
define i8 @nested(ptr %p, i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = load i8, ptr %p
  switch i8 %x, label %latch [ i8 0, label %inner
                               i8 1, label %early ]
latch:
  br i1 %c, label %outer, label %late
early:
  br label %join
late:
  br label %join
join:
  ret i8 %x
}
