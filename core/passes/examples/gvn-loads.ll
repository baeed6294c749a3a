; RUN: irpad opt -passes=gvn
; Both paths know what %p holds, so %v becomes a phi. The byte at %q + 1 is cut
; out of the word that was stored there.

define i32 @loads(ptr noalias %p, ptr %q, i32 %word, i1 %c) {
entry:
  store i32 %word, ptr %q
  br i1 %c, label %set, label %get

set:
  store i32 42, ptr %p
  br label %join

get:
  %old = load i32, ptr %p
  call void @show(i32 %old)
  br label %join

join:
  %v = load i32, ptr %p
  %second = getelementptr i8, ptr %q, i64 1
  %byte = load i8, ptr %second
  %wide = zext i8 %byte to i32
  %sum = add i32 %v, %wide
  ret i32 %sum
}

declare void @show(i32) inaccessiblememonly
