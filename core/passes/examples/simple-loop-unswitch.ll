; RUN: irpad opt -passes='simple-loop-unswitch<remarks>'
; The test of %skip moves in front of the loop.

define void @fill(ptr %p, i32 %n, i1 %skip) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  br i1 %skip, label %done, label %body

body:
  %slot = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
