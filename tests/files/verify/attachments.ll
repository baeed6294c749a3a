; RUN: irpad opt -disable-output
; Metadata that carries meaning.

define void @range_on_float() {
  %x = load float, ptr null, !range !{i32 0, i32 1}
  ret void
}

define void @range_type() {
  %x = load i8, ptr null, !range !{i32 0, i32 1}
  ret void
}

define void @range_empty() {
  %x = load i8, ptr null, !range !{i8 1, i8 1}
  ret void
}

define void @range_order() {
  %x = load i8, ptr null, !range !{i8 5, i8 6, i8 1, i8 2}
  ret void
}

define void @range_touches() {
  %x = load i8, ptr null, !range !{i8 1, i8 2, i8 2, i8 3}
  ret void
}

define void @range_wraps() {
  %x = load i8, ptr null, !range !{i8 1, i8 2, i8 4, i8 5, i8 9, i8 1}
  ret void
}

define void @nonnull_integer() {
  %x = load i8, ptr null, !nonnull !{}
  ret void
}

define void @odd_alignment() {
  %x = load ptr, ptr null, !align !{i64 3}
  ret void
}

define void @narrow_size() {
  %x = load ptr, ptr null, !dereferenceable !{i32 4}
  ret void
}

define void @integer_accuracy() {
  %x = add i8 1, 1, !fpmath !{float 1.0}
  ret void
}

define void @negative_accuracy() {
  %x = fadd float 1.0, 1.0, !fpmath !{float -1.0}
  ret void
}

define void @group_on_add() {
  %x = add i8 1, 1, !invariant.group !{}
  ret void
}

define void @empty_annotation() {
  %x = add i8 1, 1, !annotation !{}
  ret void
}

define void @scope_without_domain() {
  %x = load i8, ptr null, !noalias !{!{!"scope"}}
  ret void
}

define void @unnamed_profile() {
  %x = select i1 true, i8 1, i8 2, !prof !{i32 1, i32 2}
  ret void
}

define void @weight_count() {
  %x = select i1 true, i8 1, i8 2, !prof !{!"branch_weights", i32 1}
  ret void
}

define void @weight_type() {
  %x = select i1 true, i8 1, i8 2, !prof !{!"branch_weights", i32 1, float 1.0}
  ret void
}

define void @weights_on_add() {
  %x = add i8 1, 1, !prof !{!"branch_weights", i32 1}
  ret void
}
