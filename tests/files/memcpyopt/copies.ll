; RUN: irpad opt -passes='memcpyopt<remarks>'
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @make(ptr captures(none)) memory(argmem: write)
declare void @use(ptr)

define void @call_slot() {
  %temporary = alloca i64
  %result = alloca [2 x i64]
  call void @make(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 8, i1 false)
  call void @use(ptr %result)
  ret void
}

define void @caller_would_see_it_on_unwind(ptr noalias writable align 8 dereferenceable(8) %result) {
  %temporary = alloca i64
  call void @make(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 8, i1 false)
  ret void
}

define void @may_overlap(ptr %to, ptr %from) {
  %buffer = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %buffer, i64 8, i1 false)
  ret void
}

define void @original_changes(ptr %to, ptr %from) {
  %buffer = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr %from, i64 8, i1 false)
  store i8 1, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %buffer, i64 8, i1 false)
  ret void
}

define void @fill_then_copy(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
  call void @llvm.memset.p0.i64(ptr %a, i8 7, i64 16, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %c, i64 4, i1 false)
  ret void
}

define i32 @one_alloca(i32 %x) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  %r = load i32, ptr %b
  ret i32 %r
}

define i32 @source_changes_later(i32 %x) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  store i32 0, ptr %a
  %r = load i32, ptr %b
  ret i32 %r
}

define i64 @load_between_stores(ptr %p, ptr %q) {
  store i64 0, ptr %p
  %seen = load i64, ptr %q
  %next = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %next
  ret i64 %seen
}
