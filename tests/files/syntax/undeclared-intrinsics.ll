; RUN: irpad opt
define i64 @f(i32 %a, i64 %b) {
  %narrow = call i32 @llvm.umax(i32 %a, i32 1)
  %wide = call i64 @llvm.umax(i64 %b, i64 1)
  %count = call i64 @llvm.ctpop.i64(i64 %wide)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  ret i64 %count
}
