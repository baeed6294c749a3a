; RUN: irpad opt -disable-output
; Roots and statepoints.

declare void @poll()
declare void @llvm.gcroot(ptr, ptr)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i8 @llvm.experimental.gc.result.i8(token)
declare ptr @llvm.experimental.gc.relocate.p0(token, i32, i32)
declare token @llvm.coro.save(ptr)

define void @no_collector() {
  %p = alloca ptr
  call void @llvm.gcroot(ptr %p, ptr null)
  ret void
}

define void @root_not_alloca(ptr %p) gc "g" {
  call void @llvm.gcroot(ptr %p, ptr null)
  ret void
}

define void @variable_description(ptr %d) gc "g" {
  %p = alloca ptr
  call void @llvm.gcroot(ptr %p, ptr %d)
  ret void
}

define void @undescribed_root() gc "g" {
  %p = alloca i8
  call void @llvm.gcroot(ptr %p, ptr null)
  ret void
}

define void @untyped_target() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr @poll, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @too_few() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 5, i32 0, i32 0, i32 0)
  ret void
}

define void @too_many() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 1, i32 0, i8 1, i32 0, i32 0)
  ret void
}

define void @flags() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 8, i32 0, i32 0)
  ret void
}

define void @inline_values() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 1, i8 1)
  ret void
}

define void @result_type() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
  %x = call i8 @llvm.experimental.gc.result.i8(token %t)
  ret void
}

define void @foreign_token() gc "g" {
  %t = call token @llvm.coro.save(ptr null)
  %x = call i8 @llvm.experimental.gc.result.i8(token %t)
  ret void
}

define void @not_live() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr null) ]
  %x = call ptr @llvm.experimental.gc.relocate.p0(token %t, i32 0, i32 1)
  ret void
}

define void @other_space() gc "g" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) null) ]
  %x = call ptr @llvm.experimental.gc.relocate.p0(token %t, i32 0, i32 0)
  ret void
}
