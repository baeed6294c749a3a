; RUN: irpad opt -passes=opaque-pointers
; The pointers lose their pointees, and the old memcpy gets its
; new name and operands.
define void @copy(float* nocapture %to, float* %from) argmemonly {
entry:
  %target = bitcast float* %to to i8*
  %source = bitcast float* %from to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(
      i8* %target, i8* %source, i64 16, i32 4, i1 false)
  ret void
}

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
