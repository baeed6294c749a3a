; RUN: irpad opt -passes=print<domtree>
; Every path to %high goes through %other. %low can be reached without it, so
; it hangs from %entry.

define i32 @grade(i32 %x, i1 %strict) {
entry:
  switch i32 %x, label %other [
    i32 0, label %done
    i32 1, label %low
  ]

other:
  br i1 %strict, label %low, label %high

low:
  br label %done

high:
  br label %done

done:
  %r = phi i32 [ 0, %entry ], [ 1, %low ], [ 2, %high ]
  ret i32 %r
}
