; RUN: irpad opt -passes=instcombine
; Typed pointers keep their structure, and nothing newer than LLVM 14 appears.

@table = constant [2 x i32] [i32 1, i32 2], align 4

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

define i32 @look_up(i8 %i) {
  %local = alloca [2 x i32], align 4
  %bytes = bitcast [2 x i32]* %local to i8*
  %from = bitcast [2 x i32]* @table to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* %from, i64 8, i1 false)
  %bit = and i8 %i, 1
  %index = sext i8 %bit to i64
  %row = getelementptr inbounds [2 x i32], [2 x i32]* %local, i64 0, i64 0
  %p = getelementptr inbounds i32, i32* %row, i64 %index
  %r = load i32, i32* %p
  ret i32 %r
}

define void @clear(float* %p) {
  %words = bitcast float* %p to i32*
  %bytes = bitcast i32* %words to i8*
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 4, i1 false)
  ret void
}
