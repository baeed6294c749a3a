; RUN: irpad opt -passes=instcombine
; RUN: irpad opt -passes=instcombine<gen>
; For Gen nothing becomes 64 bits wide, and printf stays.

@line = constant [2 x i8] c"\0A\00"

declare i32 @printf(ptr, ...)

define void @f(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  call void @llvm.memset.p0.i32(ptr %q, i8 0, i32 8, i1 false)
  %n = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
