; RUN: irpad opt -passes=reg2mem
; The phi becomes a store on each edge and a load. The edge from %entry to %done needs a block for its store.
define i32 @abs(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %done

flip:
  %minus = sub i32 0, %x
  br label %done

done:
  %result = phi i32 [ %minus, %flip ], [ %x, %entry ]
  ret i32 %result
}
