; RUN: irpad opt -passes=sroa
; The struct is copied in, changed and read back as one i64. Its two fields
; become values, and only the field that is read is loaded from %p.
define i64 @pack(ptr %p, float %y) {
  %pair = alloca { i32, float }, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %pair, ptr align 4 %p, i64 8, i1 false)
  %second = getelementptr { i32, float }, ptr %pair, i32 0, i32 1
  store float %y, ptr %second
  %both = load i64, ptr %pair
  ret i64 %both
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
