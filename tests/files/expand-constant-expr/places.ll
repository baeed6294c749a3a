; RUN: irpad opt -passes=expand-constant-expr
; Repeated edges share a value; vectors and structs are opened.

@g = global [2 x i64] zeroinitializer
@initializer_stays = global ptr getelementptr (i64, ptr @g, i64 1)

define ptr @repeated_edges(i8 %x) {
entry:
  switch i8 %x, label %other [ i8 0, label %join
                               i8 1, label %join ]
other:
  br label %join
join:
  %p = phi ptr [ getelementptr (i64, ptr @g, i64 1), %entry ],
      [ getelementptr (i64, ptr @g, i64 1), %entry ], [ @g, %other ]
  ret ptr %p
}

define { i8, <2 x ptr> } @nested() {
  ret { i8, <2 x ptr> }
      { i8 1, <2 x ptr> <ptr @g, ptr getelementptr (i64, ptr @g, i64 1)> }
}
