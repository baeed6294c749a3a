; RUN: irpad opt -passes=load-store-opt
; in[i + 1] is next to in[i] because the add cannot wrap, and its load may
; pass the first store because %out is noalias.
define void @twice(ptr %in, ptr noalias %out, i32 %i) {
  %first = sext i32 %i to i64
  %x.at = getelementptr float, ptr %in, i64 %first
  %x = load float, ptr %x.at
  %x2 = fadd float %x, %x
  store float %x2, ptr %out
  %j = add nsw i32 %i, 1
  %second = sext i32 %j to i64
  %y.at = getelementptr float, ptr %in, i64 %second
  %y = load float, ptr %y.at
  %y2 = fadd float %y, %y
  %next = getelementptr float, ptr %out, i64 1
  store float %y2, ptr %next
  ret void
}
