; RUN: irpad opt -passes=codegenprepare
; Twelve bytes are left in the buffer, so that check stays; nothing is known of
; %p, so its check goes. The address of the field moves to the load.

define i32 @f(ptr %p, ptr %text, i64 %n, i1 %c) {
entry:
  %buffer = alloca [16 x i8]
  %rest = getelementptr i8, ptr %buffer, i64 4
  %known = call i64 @llvm.objectsize.i64.p0(ptr %rest, i1 0, i1 1, i1 0)
  call ptr @__memcpy_chk(ptr %rest, ptr %text, i64 %n, i64 %known)
  %unknown = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 0, i1 1, i1 0)
  call ptr @__memcpy_chk(ptr %p, ptr %rest, i64 %n, i64 %unknown)
  %field = getelementptr inbounds { i32, i32 }, ptr %p, i64 0, i32 1
  br i1 %c, label %read, label %done

read:
  %word = load i32, ptr %field
  ret i32 %word

done:
  ret i32 0
}

declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
