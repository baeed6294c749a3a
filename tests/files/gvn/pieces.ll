; RUN: irpad opt -passes=gvn

@table = constant [4 x i16] [i16 1, i16 2, i16 3, i16 4]

define float @half_of_a_double(ptr %p, double %x) {
  store double %x, ptr %p
  %high = getelementptr i8, ptr %p, i64 4
  %v = load float, ptr %high
  ret float %v
}

define i8 @part_of_a_lane_of_a_field(ptr %p, { i32, <2 x i16> } %x) {
  store { i32, <2 x i16> } %x, ptr %p
  %last = getelementptr i8, ptr %p, i64 7
  %v = load i8, ptr %last
  ret i8 %v
}

define i64 @pointer_as_number(ptr %p, ptr %x) {
  store ptr %x, ptr %p
  %v = load i64, ptr %p
  ret i64 %v
}

define i32 @filled(ptr %p, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 8, i1 false)
  %inside = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %inside
  ret i32 %v
}

define i32 @partly_filled(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 6, i1 false)
  %across = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %across
  ret i32 %v
}

define i16 @copied(ptr %p) {
  %from = getelementptr i8, ptr @table, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 6, i1 false)
  %last = getelementptr i8, ptr %p, i64 4
  %v = load i16, ptr %last
  ret i16 %v
}

; Another lane may be poison.
define i16 @two_lanes_of_four(ptr %p, <4 x i8> %x) {
  store <4 x i8> %x, ptr %p
  %v = load i16, ptr %p
  ret i16 %v
}

define i8 @padding_bits(ptr %p, i1 %x) {
  store i1 %x, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @uninitialised() {
  %slot = alloca i8
  %v = load i8, ptr %slot
  ret i8 %v
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
