; RUN: irpad opt -passes=clean-intrinsics
; RUN: irpad opt -passes='clean-intrinsics<klee>'
; Only a back end can answer these, so they stay unless KLEE's constants are asked for.

define i32 @selector() {
  %id = call i32 @llvm.eh.typeid.for.p0(ptr null)
  ret i32 %id
}

define i32 @rounding() {
  %mode = call i32 @llvm.get.rounding()
  ret i32 %mode
}

define ptr @stack() {
  %top = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %top)
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %frame
}
