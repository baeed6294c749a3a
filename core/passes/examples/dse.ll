; RUN: irpad opt -passes=dse
; Both paths overwrite the first store, and the last one puts back what was
; just read. The memset loses the half that is overwritten. See the remarks.

define void @stores(ptr noalias %p, ptr noalias %buffer, ptr %q, i1 %c) {
entry:
  store i32 0, ptr %p
  call void @llvm.memset.p0.i64(ptr align 8 %buffer, i8 0, i64 16, i1 false)
  %half = getelementptr i8, ptr %buffer, i64 8
  store i64 -1, ptr %half
  br i1 %c, label %one, label %two

one:
  store i32 1, ptr %p
  ret void

two:
  %old = load i32, ptr %q
  store i32 2, ptr %p
  store i32 %old, ptr %q
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
