; RUN: irpad opt -passes=loop-simplify
; The loop gets a preheader, one block for its two backedges, and an exit that
; the entry does not branch to.

define i32 @collatz(i32 %start) {
entry:
  %trivial = icmp ule i32 %start, 1
  br i1 %trivial, label %done, label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %half, %even ], [ %grown, %odd ]
  %is.odd = trunc i32 %n to i1
  br i1 %is.odd, label %odd, label %even

odd:
  %triple = mul i32 %n, 3
  %grown = add i32 %triple, 1
  br label %loop

even:
  %half = lshr i32 %n, 1
  %more = icmp ugt i32 %half, 1
  br i1 %more, label %loop, label %done

done:
  ret i32 1
}
