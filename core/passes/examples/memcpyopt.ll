; RUN: irpad opt -passes=memcpyopt
; In @relay the second copy reads %from, so nothing reads %buffer any more. The stores of @clear become one memset.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @relay(ptr noalias %to, ptr noalias %from) {
  %buffer = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr %from, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %buffer, i64 32, i1 false)
  ret void
}

define void @clear(ptr %list) {
  store ptr null, ptr %list, align 8
  %length = getelementptr inbounds i8, ptr %list, i64 8
  store i64 0, ptr %length, align 8
  ret void
}
