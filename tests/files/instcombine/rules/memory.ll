; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

@table = constant [2 x i32] [i32 1, i32 2], align 4

declare void @unknown()

define i32 @load_after_store(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define float @load_after_store.other_type(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = load float, ptr %p
  ret float %r
}

define i8 @load_after_load(ptr %p) {
  %a = load i8, ptr %p, !range !{i8 0, i8 2}
  %b = load i8, ptr %p
  %r = mul i8 %a, %b
  ret i8 %r
}

define void @store_poison(ptr %p) {
  store i32 poison, ptr %p
  ret void
}

define void @store_what_is_there(ptr %p) {
  %x = load i8, ptr %p
  store i8 %x, ptr %p
  ret void
}

define void @store_over_store(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

define void @write_nothing(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret void
}

define void @fill_one_word(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 2 %p, i8 -2, i64 4, i1 false)
  ret void
}

define void @alloca_never_read(i64 %i) {
  %inner = alloca [4 x i32]
  %outer = alloca ptr
  %p = getelementptr i32, ptr %inner, i64 %i
  store i32 1, ptr %p
  store ptr %inner, ptr %outer
  ret void
}

define i32 @alloca_copies_constant(i64 %i) {
  %local = alloca [2 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %local)
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr @table, i64 8, i1 false)
  %p = getelementptr inbounds i32, ptr %local, i64 %i
  %r = load i32, ptr %p
  ret i32 %r
}

define ptr @gep_of_constant_offsets(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 3
  %r = getelementptr inbounds i8, ptr %q, i64 -2
  ret ptr %r
}

define ptr @gep_of_constant_offsets.one_inbounds(ptr %p) {
  %q = getelementptr nusw i8, ptr %p, i64 3
  %r = getelementptr inbounds i8, ptr %q, i64 2
  ret ptr %r
}

define ptr @gep_in_bytes(ptr %p) {
  %r = getelementptr inbounds nuw { i8, i32 }, ptr %p, i32 1, i32 1
  ret ptr %r
}

define ptr @gep_split.array(ptr %p, i8 %i, i8 %j) {
  %q = getelementptr inbounds [3 x i8], ptr %p, i8 %i
  %r = getelementptr inbounds [3 x i8], ptr %q, i64 0, i8 %j
  ret ptr %r
}

define i32 @address_of_integer(i16 %x) {
  %p = inttoptr i16 %x to ptr
  %r = ptrtoint ptr %p to i32
  ret i32 %r
}

define i32 @left_alone(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %a = load i32, ptr %p
  call void @unknown()
  %b = load i32, ptr %p
  %c = load volatile i32, ptr %p
  store volatile i32 %a, ptr %q
  store i32 %b, ptr %q
  ret i32 %c
}
