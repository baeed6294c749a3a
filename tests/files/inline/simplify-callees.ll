; RUN: irpad opt -passes='inline<threshold=20;simplify-callees>'
; @eight_more is cheap only once its copies of @increment are cleaned up.
@count = global i32 0

define internal void @increment() {
  %old = load i32, ptr @count
  %new = add i32 %old, 1
  store i32 %new, ptr @count
  ret void
}

define void @eight_more() {
  call void @increment()
  call void @increment()
  call void @increment()
  call void @increment()
  call void @increment()
  call void @increment()
  call void @increment()
  call void @increment()
  ret void
}

; Nothing calls this, so it is left as inlining leaves it.
define void @root() {
  call void @eight_more()
  call void @eight_more()
  ret void
}
