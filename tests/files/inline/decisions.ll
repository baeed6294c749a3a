; RUN: irpad opt -passes='inline<threshold=0;remarks>'
declare void @sink(i32)
declare void @llvm.va_start.p0(ptr)

define i32 @tiny(i32 %x) {
  ret i32 %x
}

define void @costly(i32 %x) {
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  ret void
}

define void @forced(i32 %x) alwaysinline {
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  ret void
}

define internal void @called_once(i32 %x) {
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  ret void
}

define void @kept() noinline {
  ret void
}

define weak void @replaceable() {
  ret void
}

define void @variadic(...) {
  %list = alloca [4 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

define void @endless() alwaysinline {
  call void @endless()
  ret void
}

define void @caller(i32 %x) {
  %same = call i32 @tiny(i32 %x)
  call void @costly(i32 %same)
  call void @forced(i32 1)
  call void @called_once(i32 2)
  call void @kept()
  call void @replaceable()
  call void (...) @variadic(i32 3)
  ret void
}
