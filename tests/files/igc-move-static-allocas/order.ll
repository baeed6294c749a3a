; RUN: irpad opt --igc-move-static-allocas
declare void @use(ptr)

define void @f(i32 %n) {
entry:
  %count = add i32 %n, 1
  %first = alloca i32
  br label %next
next:
  %dynamic = alloca i32, i32 %count
  %second = alloca i32, i32 undef
  %argument = alloca inalloca i32
  %third = alloca i8, i64 ptrtoint (ptr @f to i64)
  call void @use(ptr %second)
  ret void
dead:
  %fourth = alloca i64
  unreachable
}
