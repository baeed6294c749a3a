; RUN: irpad opt -passes=print<modref>
; @log may do anything, yet it cannot reach %buffer, which does not escape, or
; change the constant @text. The copy and @length touch only their arguments.

@text = constant [4 x i8] c"abc\00"
@count = global i64 0

declare void @log()
declare i64 @length(ptr nocapture) nounwind willreturn memory(argmem: read)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f() {
  %buffer = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %buffer, ptr @text, i64 4, i1 false)
  call void @log()
  %length = call i64 @length(ptr %buffer)
  store i64 %length, ptr @count
  ret void
}
