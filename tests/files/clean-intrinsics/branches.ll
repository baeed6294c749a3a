; RUN: irpad opt -passes='clean-intrinsics<gen>,igc-verify<strict>'
; The lowerings that split a block. The alloca stays in the entry block.

define float @power(float noundef %x, i32 %n) {
entry:
  %y = call float @llvm.powi.f32.i32(float %x, i32 %n)
  %slot = alloca float
  br label %done

done:
  %r = phi float [ %y, %entry ]
  ret float %r
}

define <2 x i32> @masked(<2 x i32>* %p, <2 x i1> %mask, <2 x i32> %v) {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %p, i32 8, <2 x i1> %mask, <2 x i32> %v)
  call void @llvm.masked.store.v2i32.p0v2i32(<2 x i32> %v, <2 x i32>* %p, i32 8, <2 x i1> <i1 0, i1 1>)
  ret <2 x i32> %r
}

declare float @llvm.powi.f32.i32(float, i32)
declare <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p0v2i32(<2 x i32>, <2 x i32>*, i32, <2 x i1>)
