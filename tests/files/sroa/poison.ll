; RUN: irpad opt -passes=sroa

; A poison %low must not reach the result.
define i32 @half_of_a_word(i64 %all, i32 %low) {
  %a = alloca i64
  store i64 %all, ptr %a
  store i32 %low, ptr %a
  %high = getelementptr i8, ptr %a, i64 4
  %r = load i32, ptr %high
  ret i32 %r
}

define <4 x i16> @lanes_stay_apart(i1 %c, i64 %word, <4 x i16> %lanes) {
entry:
  %a = alloca i64
  store i64 %word, ptr %a
  br i1 %c, label %then, label %join
then:
  store <4 x i16> %lanes, ptr %a
  br label %join
join:
  %r = load <4 x i16>, ptr %a
  ret <4 x i16> %r
}

; An integer would lose the provenance.
define ptr @pointer_or_integer(i1 %c, ptr %p, i64 %n) {
entry:
  %a = alloca i64
  store i64 %n, ptr %a
  br i1 %c, label %then, label %join
then:
  store ptr %p, ptr %a
  br label %join
join:
  %r = load ptr, ptr %a
  ret ptr %r
}

define ptr @part_of_a_pointer_stays_in_memory(ptr %p, ptr %out) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %low = load i8, ptr %a
  store i8 %low, ptr %out
  %r = load ptr, ptr %a
  ret ptr %r
}

define i1 @flag_from_a_fill(i8 %byte) {
  %a = alloca { i1, float }
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 8, i1 false)
  %r = load i1, ptr %a
  ret i1 %r
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
