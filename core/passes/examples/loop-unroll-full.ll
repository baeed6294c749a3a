; RUN: irpad opt -passes='loop-unroll-full<remarks>'
; Three iterations become three copies, in which the counter is a constant.

define i32 @sum3(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %slot = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %slot
  %more = add i32 %sum, %x
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done

done:
  ret i32 %more
}
