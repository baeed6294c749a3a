; What noalias, !tbaa, scopes and escapes allow, each beside a near miss.

declare void @g()
declare void @keep(ptr)
declare void @look(ptr captures(none))
declare noalias ptr @allocate(i64) memory(inaccessiblemem: readwrite) nounwind willreturn

define i32 @typed(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

define i32 @typed.proved.forwarded(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  ret i32 1
}

define i32 @typed.proved.swapped_without_tags(ptr %p, ptr %q) {
  store float 2.0, ptr %q
  store i32 1, ptr %p
  ret i32 1
}

define i32 @half_typed(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

define i32 @half_typed.suspect.forwarded(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q
  ret i32 1
}

define void @untyped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q
  ret void
}

define void @untyped.suspect.gains_a_tag(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  ret void
}

define i32 @scoped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !7
  store i32 2, ptr %q, !noalias !7
  %v = load i32, ptr %p, !alias.scope !7
  ret i32 %v
}

define i32 @scoped.proved(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !7
  store i32 2, ptr %q, !noalias !7
  ret i32 1
}

define i32 @exclusive(ptr noalias %p) {
  store i32 1, ptr %p
  call void @g()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @exclusive.proved(ptr noalias %p) {
  store i32 1, ptr %p
  call void @g()
  ret i32 1
}

define i32 @given_away(ptr noalias %p) {
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @g()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @given_away.suspect(ptr noalias %p) {
  call void @keep(ptr %p)
  store i32 1, ptr %p
  call void @g()
  ret i32 1
}

define void @one_store(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  ret void
}

define void @one_store.suspect.writes_back(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  store i32 %v, ptr %q
  ret void
}

define i32 @reads(ptr readonly dereferenceable(4) align 4 %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @reads.suspect.writes_back(ptr readonly dereferenceable(4) align 4 %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret i32 %v
}

define i32 @lent() {
  %x = alloca i32
  call void @look(ptr %x)
  store i32 1, ptr %x
  call void @g()
  %v = load i32, ptr %x
  ret i32 %v
}

define i32 @lent.proved() {
  %x = alloca i32
  call void @look(ptr %x)
  tail call void @g()
  ret i32 1
}

; %x escapes inside %box.
define i32 @boxed() {
  %x = alloca i32
  %box = alloca ptr
  store ptr %x, ptr %box
  call void @look(ptr %box)
  store i32 1, ptr %x
  call void @g()
  %v = load i32, ptr %x
  ret i32 %v
}

define i32 @boxed.suspect.forwarded() {
  %x = alloca i32
  %box = alloca ptr
  store ptr %x, ptr %box
  call void @look(ptr %box)
  store i32 1, ptr %x
  call void @g()
  ret i32 1
}

define i32 @boxed.suspect.tail() {
  %x = alloca i32
  %box = alloca ptr
  store ptr %x, ptr %box
  call void @look(ptr %box)
  store i32 1, ptr %x
  tail call void @g()
  %v = load i32, ptr %x
  ret i32 %v
}

; Kept for reading at first, and then given away whole.
define i32 @shown_then_boxed() {
  %x = alloca i32
  %box = alloca ptr
  call void @keep(ptr captures(address, read_provenance) %x)
  store ptr %x, ptr %box
  store i32 1, ptr %x
  call void @look(ptr %box)
  %v = load i32, ptr %x
  ret i32 %v
}

define i32 @shown_then_boxed.suspect() {
  %x = alloca i32
  %box = alloca ptr
  call void @keep(ptr captures(address, read_provenance) %x)
  store ptr %x, ptr %box
  store i32 1, ptr %x
  call void @look(ptr %box)
  ret i32 1
}

define ptr @fresh(ptr %p) {
  %block = call ptr @allocate(i64 4)
  store i32 1, ptr %p
  store i32 2, ptr %block
  ret ptr %block
}

define ptr @fresh.proved(ptr %p) {
  %block = call ptr @allocate(i64 4)
  store i32 2, ptr %block
  store i32 1, ptr %p
  ret ptr %block
}

define ptr @fresh.suspect(ptr %p) {
  %block = call ptr @allocate(i64 4)
  store i32 1, ptr %p
  ret ptr %block
}

define i8 @through_an_integer(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}

define i8 @through_an_integer.proved(ptr %p, i64 %i) {
  %base = ptrtoint ptr %p to i64
  %sum = add i64 %base, %i
  %at = inttoptr i64 %sum to ptr
  %v = load i8, ptr %at
  ret i8 %v
}

declare void @free(ptr)

define void @frees(ptr %p, ptr %q) {
  store i8 1, ptr %q
  store i8 2, ptr %p
  call void @free(ptr %p)
  ret void
}

define void @frees.proved(ptr %p, ptr %q) {
  store i8 1, ptr %q
  call void @free(ptr %p)
  ret void
}

define void @frees.suspect(ptr %p, ptr %q) {
  call void @free(ptr %p)
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5, !"domain"}
!6 = distinct !{!6, !5, !"scope"}
!7 = !{!6}
