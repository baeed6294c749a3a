; RUN: irpad opt -passes='clean-intrinsics<gen>'
; What a barrier kept in check goes with it. Gen has llvm.assume, so that stays.

define i32 @group(ptr %p, i1 %c) {
  call void @llvm.assume(i1 %c)
  store i32 1, ptr %p, !invariant.group !{}
  %fresh = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store i32 2, ptr %fresh, !invariant.group !{}
  %x = load i32, ptr %fresh, !invariant.group !{}
  ret i32 %x
}

define float @fence(float %a, float %b) {
  %sum = fadd fast float %a, %b
  %fenced = call float @llvm.arithmetic.fence.f32(float %sum)
  %r = fsub fast float %fenced, %b
  ret float %r
}
