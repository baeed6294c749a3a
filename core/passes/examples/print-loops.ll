; RUN: irpad opt -passes=print<loops>
; The loop at %columns is inside the one at %rows. A latch branches back to
; its header, and an exiting block can leave the loop.

define i32 @sum(i32 %n) {
entry:
  br label %rows

rows:
  %i = phi i32 [ 0, %entry ], [ %i.next, %row.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.next, %row.end ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %columns, label %done

columns:
  %j = phi i32 [ 0, %rows ], [ %j.next, %columns ]
  %sum = phi i32 [ %total, %rows ], [ %sum.next, %columns ]
  %sum.next = add i32 %sum, %j
  %j.next = add i32 %j, 1
  %again = icmp slt i32 %j.next, %i
  br i1 %again, label %columns, label %row.end

row.end:
  %i.next = add i32 %i, 1
  br label %rows

done:
  ret i32 %total
}
