; RUN: irpad opt -passes='print<scalar-evolution>' -disable-output
; The address goes up by 4 in each iteration, and the sum by one more each time.
; The loop takes its backedge n - 1 times.

define i32 @fill(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %slot = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 %sum, ptr %slot
  %more = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret i32 0
}
