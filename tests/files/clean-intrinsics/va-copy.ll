; RUN: irpad opt -passes=clean-intrinsics
; RUN: irpad run -passes=clean-intrinsics
; Three words, with the casts that typed pointers need. The copy reads on from where the list was.

target triple = "x86_64-unknown-linux-gnu"

%list = type { i32, i32, i8*, i8* }

define i32 @second(i32 %count, ...) {
  %list = alloca %list
  %copy = alloca %list
  %from = bitcast %list* %list to i8*
  %to = bitcast %list* %copy to i8*
  call void @llvm.va_start(i8* %from)
  %first = va_arg i8* %from, i32
  call void @llvm.va_copy(i8* %to, i8* %from)
  %second = va_arg i8* %to, i32
  call void @llvm.va_end(i8* %to)
  call void @llvm.va_end(i8* %from)
  ret i32 %second
}

define i32 @main() {
  %seven = call i32 (i32, ...) @second(i32 2, i32 5, i32 7)
  ret i32 %seven
}

define void @given(i8* %to, i8* %from) {
  call void @llvm.va_copy(i8* %to, i8* %from)
  ret void
}

declare void @llvm.va_start(i8*)
declare void @llvm.va_copy(i8*, i8*)
declare void @llvm.va_end(i8*)
