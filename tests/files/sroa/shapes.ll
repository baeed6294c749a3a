; RUN: irpad opt -passes=sroa
@table = constant [3 x i32] [i32 10, i32 20, i32 30]

define float @three_of_four_lanes(<4 x float> %v, <3 x float> %w, float %y) {
  %a = alloca <3 x float>, align 16
  store <4 x float> %v, ptr %a
  store <3 x float> %w, ptr %a
  %second = getelementptr float, ptr %a, i32 1
  store float %y, ptr %second
  %fourth = getelementptr float, ptr %a, i32 3
  %r = load float, ptr %fourth
  ret float %r
}

define void @lanes_in_transit(ptr %from, ptr %to, <3 x float> %v) {
  %a = alloca <3 x float>, align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 16, i1 false)
  %all = load <4 x float>, ptr %a
  store <3 x float> %v, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %a, i64 16, i1 false)
  ret void
}

define { i8, [2 x i16] } @aggregate({ i8, [2 x i16] } %s, i16 %x) {
  %a = alloca { i8, [2 x i16] }
  store { i8, [2 x i16] } %s, ptr %a
  %last = getelementptr i8, ptr %a, i32 4
  store i16 %x, ptr %last
  %r = load { i8, [2 x i16] }, ptr %a
  ret { i8, [2 x i16] } %r
}

define i32 @from_a_constant_through_a_generic_pointer() {
  %a = alloca [3 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @table, i64 12, i1 false)
  %generic = addrspacecast ptr %a to ptr addrspace(4)
  %last = getelementptr i32, ptr addrspace(4) %generic, i32 2
  %r = load i32, ptr addrspace(4) %last
  ret i32 %r
}

; The copy is visited before its source, and again after it.
define ptr @pointer_through_three_copies(ptr %p) {
  %c = alloca { ptr }
  %b = alloca { ptr }
  %a = alloca { ptr }
  store ptr %p, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 8, i1 false)
  %r = load ptr, ptr %c
  ret ptr %r
}

define i32 @variable_index_is_left(i32 %i) {
  %a = alloca [3 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @table, i64 12, i1 false)
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  %r = load i32, ptr %at
  ret i32 %r
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
