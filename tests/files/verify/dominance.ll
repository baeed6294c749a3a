; RUN: irpad opt -disable-output
; A definition must lie on every path to its uses.

declare i8 @get()

define void @itself() {
  %x = add i8 %x, 1
  ret void
}

define void @later() {
  %x = add i8 %y, 1
  %y = add i8 1, 1
  ret void
}

define void @one_arm() {
  br i1 true, label %left, label %join
left:
  %x = add i8 1, 1
  br label %join
join:
  %y = add i8 %x, 1
  ret void
}

define void @wrong_edge() {
entry:
  br i1 true, label %left, label %join
left:
  %x = add i8 1, 1
  br label %join
join:
  %y = phi i8 [ %x, %entry ], [ 0, %left ]
  ret void
}

define void @from_unreachable() {
  br label %next
dead:
  %x = add i8 1, 1
  br label %next
next:
  %y = add i8 %x, 1
  ret void
}

define void @after_unwinding() personality ptr null {
  %x = invoke i8 @get() to label %join unwind label %pad
pad:
  %e = landingpad i8 cleanup
  br label %join
join:
  %y = add i8 %x, 1
  ret void
}
