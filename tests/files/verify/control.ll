; RUN: irpad opt -disable-output
; Returns, branches and phis.

define void @returns_a_value() {
  ret i32 1
}

define void @condition() {
  br i8 1, label %next, label %next
next:
  ret void
}

define void @to_entry() {
entry:
  br label %entry
}

define void @switch_on_float() {
  switch float 1.0, label %next []
next:
  ret void
}

define void @case_type() {
  switch i32 1, label %next [ i8 1, label %next ]
next:
  ret void
}

define void @case_twice() {
  switch i8 1, label %next [ i8 255, label %next i8 -1, label %next ]
next:
  ret void
}

define void @jump_to_integer() {
  indirectbr i64 0, []
}

define void @late_phi() {
entry:
  br label %next
next:
  %x = add i8 1, 1
  %y = phi i8 [ 1, %entry ]
  ret void
}

define void @missing_entry() {
entry:
  br i1 true, label %left, label %join
left:
  br label %join
join:
  %x = phi i8 [ 1, %entry ]
  ret void
}

define void @stray_entry() {
entry:
  br label %next
next:
  %x = phi i8 [ 1, %entry ], [ 2, %next ]
  ret void
}

define void @one_entry_two_edges() {
entry:
  br i1 true, label %next, label %next
next:
  %x = phi i8 [ 1, %entry ]
  ret void
}

define void @two_values() {
entry:
  br i1 true, label %next, label %next
next:
  %x = phi i8 [ 1, %entry ], [ 2, %entry ]
  ret void
}

define void @token_phi() {
entry:
  br label %next
next:
  %x = phi token [ none, %entry ]
  ret void
}
