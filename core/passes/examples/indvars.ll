; RUN: irpad opt -passes='indvars<remarks>'
; The counter becomes 64 bits wide, so the sext goes. The exit test becomes an
; equality, and the total is worked out without the loop.

target datalayout = "n32:64"

define i32 @clear(ptr %p, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %index = sext i32 %i to i64
  %slot = getelementptr i8, ptr %p, i64 %index
  store i8 0, ptr %slot
  %more = add i32 %total, 4
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}
