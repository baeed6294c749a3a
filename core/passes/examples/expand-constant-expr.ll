; RUN: irpad opt -passes=expand-constant-expr
; Each expression is computed just before its user, from the inside out.
; What a phi takes is computed in the block that it comes from.

@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define i32 @pick(i1 %last, ptr %out) {
entry:
  store i64 ptrtoint (ptr getelementptr (i32, ptr @table, i64 1) to i64),
      ptr %out
  br i1 %last, label %end, label %join

end:
  br label %join

join:
  %p = phi ptr [ @table, %entry ],
      [ getelementptr (i32, ptr @table, i64 3), %end ]
  %value = load i32, ptr %p
  ret i32 %value
}
