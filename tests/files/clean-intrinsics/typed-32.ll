; RUN: irpad opt -passes='clean-intrinsics<klee>'
; A list is one pointer, a length has 32 bits, and the old signatures are read.

target datalayout = "p:32:32"

define void @copy_list(i8* %to, i8* %from) {
  call void @llvm.va_copy(i8* %to, i8* %from)
  ret void
}

define i32 @old_forms(i8* noundef %p, i8 %byte) {
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %p)
  call void @llvm.memset.p0i8.i64(i8* %p, i8 %byte, i64 4, i32 1, i1 false)
  %size = call i32 @llvm.objectsize.i32.p0i8(i8* %p, i1 true)
  %mode = call i32 @llvm.flt.rounds()
  %sum = add i32 %size, %mode
  ret i32 %sum
}

define i8* @stack() {
  %saved = call i8* @llvm.stacksave()
  call void @llvm.stackrestore(i8* %saved)
  ret i8* %saved
}

; The edge to %join goes with the rest of the block.
define i32 @trap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %fail, label %join

fail:
  call void @llvm.trap()
  %ones = call i32 @llvm.ctpop.i32(i32 %x)
  br label %join

join:
  %r = phi i32 [ %x, %entry ], [ %ones, %fail ]
  ret i32 %r

nowhere:
  %own = call i32 @llvm.expect.i32(i32 %own, i32 0)
  ret i32 %own
}

declare void @llvm.va_copy(i8*, i8*)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i32, i1)
declare i32 @llvm.objectsize.i32.p0i8(i8*, i1)
declare i32 @llvm.flt.rounds()
declare i8* @llvm.stacksave()
declare void @llvm.stackrestore(i8*)
declare void @llvm.trap()
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.expect.i32(i32, i32)
