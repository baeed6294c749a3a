; RUN: irpad opt -passes=dse

@text = constant [3 x i8] c"hi\00"

define void @before_free() {
  %p = call ptr @malloc(i64 4)
  %field = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %field
  call void @free(ptr %p)
  ret void
}

define void @before_another_allocators_free(ptr %p) {
  store i8 1, ptr %p
  call void @release(i64 1, ptr %p)
  ret void
}

define void @unread_string() {
  %buffer = alloca [8 x i8]
  call ptr @strcpy(ptr %buffer, ptr @text)
  ret void
}

define void @unread_trampoline() {
  %code = alloca [32 x i8]
  call void @llvm.init.trampoline(ptr %code, ptr @nested, ptr null)
  ret void
}

define void @not_the_library() {
  %buffer = alloca [8 x i8]
  call ptr @strcpy(ptr %buffer, ptr @text) nobuiltin
  ret void
}

declare void @nested(ptr nest)
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @strcpy(ptr, ptr)
declare void @llvm.init.trampoline(ptr, ptr, ptr)
declare void @release(i64, ptr allocptr) allockind("free")
