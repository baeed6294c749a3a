; RUN: irpad opt -passes=always-inline
; The three are one cycle of calls, but it passes through a function that is not alwaysinline.
define void @sort(i32 %n) {
  call void @merge(i32 %n)
  ret void
}

define internal void @merge(i32 %n) alwaysinline {
  %half = lshr i32 %n, 1
  call void @split(i32 %half)
  ret void
}

define internal void @split(i32 %n) alwaysinline {
  %rest = add i32 %n, -1
  call void @sort(i32 %rest)
  ret void
}
