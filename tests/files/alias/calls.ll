; RUN: irpad opt -passes=print<modref> -disable-output

@g = global i64 0

declare void @unknown(ptr)
declare void @old(ptr nocapture) argmemonly writeonly nounwind
declare void @hidden() memory(inaccessiblemem: readwrite) willreturn
declare void @mixed(ptr captures(address)) memory(read, argmem: readwrite)
declare void @errno() memory(errnomem: write)
declare void @pure(ptr) memory(none) nounwind willreturn
declare void @llvm.lifetime.end.p0(i64, ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @llvm.atomic.load.add.i32.p0(ptr, i32)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

define void @attributes() {
  %local = alloca i32
  store i32 0, ptr %local
  store i64 0, ptr @g
  call void @old(ptr %local)
  call void @hidden()
  call void @mixed(ptr %local)
  call void @errno()
  call void @pure(ptr byval(i32) %local)
  call void @pure(ptr null) [ "deopt"() ]
  ret void
}

define void @tail_calls() {
  %local = alloca i32
  store i32 0, ptr %local
  call void @unknown(ptr %local)
  tail call void @unknown(ptr null)
  ret void
}

define void @intrinsics(i64 %n) {
  %top = call ptr @llvm.stacksave.p0()
  %local = alloca i32, i64 %n
  %second = getelementptr i32, ptr %local, i64 1
  store i32 0, ptr %local
  store i32 0, ptr %second
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 4, i1 true)
  call i32 @llvm.atomic.load.add.i32.p0(ptr %local, i32 1)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %local)
  call void @llvm.stackrestore.p0(ptr %top)
  ret void
}
