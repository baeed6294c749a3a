; RUN: irpad opt -passes=codegenprepare

@table = global [10 x i32] zeroinitializer
@replaceable = weak global [10 x i32] zeroinitializer

; 32, 0 (past the end), unknown, 0 (null), unknown (null), 24, 40 and 24.
define void @sizes(i1 %c) {
  %a = call i64 @llvm.objectsize.i64.p0(ptr getelementptr (i32, ptr @table, i64 2), i1 0, i1 0, i1 0)
  %b = call i64 @llvm.objectsize.i64.p0(ptr getelementptr (i32, ptr @table, i64 11), i1 0, i1 0, i1 0)
  %w = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 0, i1 0, i1 0)
  %n = call i64 @llvm.objectsize.i64.p0(ptr null, i1 0, i1 0, i1 0)
  %u = call i64 @llvm.objectsize.i64.p0(ptr null, i1 0, i1 1, i1 0)
  %heap = call ptr @calloc(i64 3, i64 8)
  %h = call i64 @llvm.objectsize.i64.p0(ptr %heap, i1 0, i1 0, i1 0)
  %either = select i1 %c, ptr %heap, ptr @table
  %most = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 0, i1 0, i1 0)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 1, i1 0, i1 0)
  call void (...) @use(i64 %a, i64 %b, i64 %w, i64 %n, i64 %u, i64 %h, i64 %most, i64 %least)
  ret void
}

define i32 @users(ptr %p) {
entry:
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 0, i1 0, i1 0)
  %is_known = icmp ne i64 %size, -1
  br i1 %is_known, label %checked, label %plain

checked:
  ret i32 1

plain:
  ret i32 2
}

declare ptr @calloc(i64, i64)
declare void @use(...)
