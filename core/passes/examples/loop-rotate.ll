; RUN: irpad opt -passes='loop-rotate<remarks>'
; The test moves to the end of the loop, and a copy of it guards the entry.

define void @clear(ptr %p, i32 %n) {
entry:
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  %slot = getelementptr i32, ptr %p, i32 %i
  store i32 0, ptr %slot
  %next = add nsw i32 %i, 1
  br label %head

done:
  ret void
}
