; RUN: irpad opt -passes='loop-idiom<remarks>'
; The stores become a memset and a memcpy. loop-deletion would then remove the loop.

define void @shift(ptr noalias %new, ptr noalias %old, ptr noalias %flags) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %old, i64 %i
  %to = getelementptr inbounds i32, ptr %new, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %flag = getelementptr inbounds i16, ptr %flags, i64 %i
  store i16 -1, ptr %flag
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 6
  br i1 %more, label %loop, label %done

done:
  ret void
}
