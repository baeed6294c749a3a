; RUN: irpad opt -passes=sroa
target datalayout = "E-p:32:32"

define i32 @first_byte_is_highest(i32 %word, i8 %byte) {
  %a = alloca i32
  store i32 %word, i32* %a
  %bytes = bitcast i32* %a to i8*
  store i8 %byte, i8* %bytes
  %r = load i32, i32* %a
  ret i32 %r
}

; The buffer stays in memory, with lifetime markers of its own size.
define i32 @header_and_buffer(i8* %from, i8* %to) {
  %a = alloca { i32, [100 x i8] }
  %bytes = bitcast { i32, [100 x i8] }* %a to i8*
  call void @llvm.lifetime.start.p0i8(i64 104, i8* %bytes)
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %bytes, i8* %from, i32 104, i1 false)
  %buffer = getelementptr i8, i8* %bytes, i32 4
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %to, i8* %buffer, i32 100, i1 false)
  %header = bitcast i8* %bytes to i32*
  %r = load i32, i32* %header
  call void @llvm.lifetime.end.p0i8(i64 104, i8* %bytes)
  ret i32 %r
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)
