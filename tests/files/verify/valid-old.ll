; RUN: irpad opt -disable-output
; What LLVM upgrades as it reads, and what only later releases refuse.

declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i32, i1)
declare void @llvm.lifetime.start(i64, i8*)
declare i32 @llvm.ctlz.i32(i32)
declare i64 @llvm.objectsize.i64(i8*, i1)
declare i8 @llvm.ctpop.i64(i8)
declare i8 @llvm.tan.i8(i8)
declare token @llvm.vendor.thing(metadata)

define void @five_arguments(i8* %p) {
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %p, i8* %p, i32 4, i32 1, i1 false)
  ret void
}

define void @unmangled(i8* %p) {
  call void @llvm.lifetime.start(i64 1, i8* %p)
  ret void
}

define void @one_argument() {
  %x = call i32 @llvm.ctlz.i32(i32 1)
  ret void
}

define void @two_arguments(i8* %p) {
  %x = call i64 @llvm.objectsize.i64(i8* %p, i1 true)
  ret void
}

define void @mismangled() {
  %x = call i8 @llvm.ctpop.i64(i8 1)
  ret void
}

define void @not_yet_an_intrinsic() {
  %x = call i8 @llvm.tan.i8(i8 1)
  ret void
}

define void @unknown() {
  %x = call token @llvm.vendor.thing(metadata !{})
  ret void
}

define void @bare_type(i8* %p) {
  store i8 1, i8* %p, !tbaa !{!"char", !{!"root"}}
  ret void
}

@exported = internal dllexport global i8 0
declare void @takes_label(label)

declare void @llvm.dbg.stoppoint(i32, i32, {}*)
define void @before_metadata() {
  call void @llvm.dbg.stoppoint(i32 1, i32 1, {}* null)
  ret void
}
