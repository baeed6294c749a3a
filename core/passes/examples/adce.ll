; RUN: irpad opt -passes=adce<remarks>
; Nothing reads %size, so the branch that chooses it becomes a jump and its
; condition goes too. dce would keep both.
define i32 @pick(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %join

flip:
  %flipped = sub i32 0, %x
  br label %join

join:
  %size = phi i32 [ %flipped, %flip ], [ %x, %entry ]
  ret i32 %x
}
