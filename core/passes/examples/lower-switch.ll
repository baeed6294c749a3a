; RUN: irpad opt -passes=lower-switch
; Cases 1 to 3 are one range. Each NodeBlock halves the ranges, and a LeafBlock
; tests only the bounds that the nodes above it leave open.

define i32 @classify(i32 %x) {
entry:
  switch i32 %x, label %done [
    i32 1, label %small
    i32 2, label %small
    i32 3, label %small
    i32 4, label %square
    i32 9, label %square
    i32 -1, label %small
  ]

small:
  br label %done

square:
  br label %done

done:
  %r = phi i32 [ 0, %entry ], [ 1, %small ], [ 2, %square ]
  ret i32 %r
}
