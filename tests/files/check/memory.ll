; RUN: irpad check --budget=5000000
; Buffers, globals and volatile accesses.

@count = global i32 0
@limit = constant i32 9

define i32 @src_aliasing(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt_aliasing(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @src_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i8 @src_wider_load(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_wider_load(ptr %p) {
  %w = load i16, ptr %p, align 1
  %r = load i8, ptr %p
  ret i8 %r
}

define void @src_alignment(ptr %p) {
  store i32 0, ptr %p, align 1
  ret void
}

define void @tgt_alignment(ptr %p) {
  store i32 0, ptr %p, align 4
  ret void
}

define void @src_added_store(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @tgt_added_store(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define void @src_indirect(ptr %p) {
  %q = load ptr, ptr %p
  store i16 258, ptr %q
  ret void
}

define void @tgt_indirect(ptr %p) {
  %q = load ptr, ptr %p
  store i16 513, ptr %q
  ret void
}

define i32 @src_variable() {
  %r = load i32, ptr @count
  ret i32 %r
}

define i32 @tgt_variable() {
  ret i32 0
}

define i32 @src_constant() {
  %r = load i32, ptr @limit
  ret i32 %r
}

define i32 @tgt_constant() {
  ret i32 9
}

define void @src_volatile_load(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret void
}

define void @tgt_volatile_load(ptr %p) {
  %a = load volatile i8, ptr %p
  ret void
}

define void @src_volatile_store(ptr %p) {
  store volatile i8 1, ptr %p
  store volatile i8 0, ptr %p
  ret void
}

define void @tgt_volatile_store(ptr %p) {
  store volatile i8 2, ptr %p
  store volatile i8 0, ptr %p
  ret void
}
