; RUN: irpad run %s --fn read -- '[2 x i32] [i32 1, i32 2]' 4
; RUN: irpad run %s --fn read -- '[2 x i32] [i32 1, i32 2]' 8
; RUN: irpad run %s --fn read -- '[2 x i32] [i32 1, i32 2]' 2
; RUN: irpad run %s --fn read -- null 0
; RUN: irpad run %s --fn stray
; RUN: irpad run %s --fn constant
; RUN: irpad run %s --fn dangling
; RUN: irpad run %s --fn twice
; RUN: irpad run %s --fn dead
; RUN: irpad run %s --fn restored
; RUN: irpad run %s --fn overlap -- '[4 x i8] [i8 1, i8 2, i8 3, i8 4]' 2
; RUN: irpad run %s --fn overlap -- '[4 x i8] [i8 1, i8 2, i8 3, i8 4]' 1
; RUN: irpad run %s --fn neighbour

@fixed = constant i32 1

define i32 @read(ptr %p, i64 %offset) {
  %at = getelementptr i8, ptr %p, i64 %offset
  %x = load i32, ptr %at, align 4
  ret i32 %x
}

define i8 @stray() {
  %p = alloca i32
  %far = getelementptr inbounds i8, ptr %p, i64 5
  %back = getelementptr i8, ptr %far, i64 -5
  %x = load i8, ptr %back
  ret i8 %x
}

define void @constant() {
  store i32 2, ptr @fixed
  ret void
}

define ptr @escape() {
  %p = alloca i32
  ret ptr %p
}

define i32 @dangling() {
  %p = call ptr @escape()
  %x = load i32, ptr %p
  ret i32 %x
}

define void @twice() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @dead() {
  %p = alloca i32
  %harmless = load i32, ptr %p
  call void @llvm.lifetime.start.p0(i64 4, ptr %p)
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(i64 4, ptr %p)
  store i32 2, ptr %p
  ret void
}

define void @restored() {
  %kept = alloca i32
  %state = call ptr @llvm.stacksave()
  %gone = alloca i32
  call void @llvm.stackrestore(ptr %state)
  store i32 1, ptr %kept
  store i32 2, ptr %gone
  ret void
}

define void @overlap(ptr %p, i64 %distance) {
  %to = getelementptr i8, ptr %p, i64 %distance
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %p, i64 2, i1 false)
  ret void
}

; The address is that of %b, but the provenance is that of %a.
define void @neighbour() {
  %a = alloca i32
  %b = alloca i32
  %from = ptrtoint ptr %a to i64
  %to = ptrtoint ptr %b to i64
  %exposed = inttoptr i64 %to to ptr
  store i32 1, ptr %exposed
  %distance = sub i64 %to, %from
  %derived = getelementptr i8, ptr %a, i64 %distance
  store i32 2, ptr %derived
  ret void
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare ptr @llvm.stacksave()
declare void @llvm.stackrestore(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
