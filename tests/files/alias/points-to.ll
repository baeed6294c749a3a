; RUN: irpad opt -passes=print<dyck-aa> -disable-output
; In each function, %p may be the x of that function.

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @register(ptr)

; A copy keeps its sides apart, and their fields too.
define void @copy() {
  %x = alloca i32
  %y = alloca i32
  %from = alloca [2 x ptr]
  %to = alloca [2 x ptr]
  %second = getelementptr inbounds ptr, ptr %from, i64 1
  store ptr %x, ptr %from
  store ptr %y, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  %p = load ptr, ptr %to
  store i32 0, ptr %p
  store i32 0, ptr %x
  store i32 0, ptr %y
  ret void
}

define void @punned() {
  %x = alloca i32
  %slot = alloca ptr
  store ptr %x, ptr %slot
  %bits = load i64, ptr %slot
  %p = inttoptr i64 %bits to ptr
  store i32 0, ptr %p
  store i32 0, ptr %x
  ret void
}

@x = internal global i32 0
@private = internal global i32 0

define internal void @callback(ptr %p) {
  store i32 0, ptr %p
  store i32 0, ptr @x
  store i32 0, ptr @private
  ret void
}

define ptr @leak() {
  call void @register(ptr @callback)
  ret ptr @x
}

; Without inbounds, 12 * %i can wrap round to 4.
define void @wrapping(i64 %i) {
  %rows = alloca [4 x [3 x i32]]
  %x = getelementptr inbounds i32, ptr %rows, i64 1
  %p = getelementptr [3 x i32], ptr %rows, i64 %i
  store i32 0, ptr %p
  store i32 0, ptr %x
  ret void
}
