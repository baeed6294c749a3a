; The C library, where the two sides call different parts of it.

@hello = constant [7 x i8] c"hello\0A\00"
@line = constant [6 x i8] c"hello\00"
@string = constant [4 x i8] c"%s\0A\00"
@percent = constant [3 x i8] c"%d\00"
@empty = constant [1 x i8] zeroinitializer
@ab = constant [3 x i8] c"ab\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare i32 @fputs(ptr, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strcpy(ptr, ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare float @fabsf(float)
declare float @sqrtf(float)
declare noalias ptr @malloc(i64)
declare noalias ptr @calloc(i64, i64)
declare void @free(ptr)
declare void @keep(ptr)

define void @greets() {
  call i32 (ptr, ...) @printf(ptr @hello)
  ret void
}

define void @greets.proved() {
  call i32 @puts(ptr @line)
  ret void
}

define void @greets.suspect.two_newlines() {
  call i32 @puts(ptr @hello)
  ret void
}

define void @greets.suspect.promises_to_return() {
  call i32 @puts(ptr @line) willreturn
  ret void
}

define i32 @counts() {
  %n = call i32 (ptr, ...) @printf(ptr @hello)
  ret i32 %n
}

define i32 @counts.suspect() {
  %n = call i32 @puts(ptr @line)
  ret i32 %n
}

define void @echoes(ptr %p, ptr %q) {
  call i32 (ptr, ...) @printf(ptr @string, ptr %p)
  ret void
}

define void @echoes.proved(ptr %p, ptr %q) {
  call i32 @puts(ptr nonnull dereferenceable(1) %p)
  ret void
}

define void @echoes.suspect(ptr %p, ptr %q) {
  call i32 @puts(ptr %q)
  ret void
}

define void @formats(ptr %p) {
  call i32 (ptr, ...) @printf(ptr @percent, i32 1)
  ret void
}

define void @formats.suspect(ptr %p) {
  call i32 @putchar(i32 1)
  ret void
}

define void @writes(ptr %p, ptr %q) {
  call i32 @fputs(ptr @ab, ptr %p)
  ret void
}

define void @writes.proved(ptr %p, ptr %q) {
  call i64 @fwrite(ptr @ab, i64 2, i64 1, ptr %p)
  ret void
}

define void @writes.suspect.terminator(ptr %p, ptr %q) {
  call i64 @fwrite(ptr @ab, i64 3, i64 1, ptr %p)
  ret void
}

define void @writes.suspect.stream(ptr %p, ptr %q) {
  call i64 @fwrite(ptr @ab, i64 2, i64 1, ptr %q)
  ret void
}

define i1 @is_empty(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i1 @is_empty.proved(ptr %p) {
  %c = load i8, ptr %p
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

define i1 @is_empty.proved.compared(ptr %p) {
  %c = call i32 @strcmp(ptr %p, ptr @empty)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

define i1 @is_empty.suspect.reads_on(ptr %p) {
  %c = load i16, ptr %p, align 1
  %first = trunc i16 %c to i8
  %r = icmp eq i8 %first, 0
  ret i1 %r
}

define ptr @end(ptr %p) {
  %r = call ptr @strchr(ptr %p, i32 0)
  ret ptr %r
}

define ptr @end.proved(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}

define ptr @end.suspect.is_said_not_to_read(ptr %p) {
  %n = call i64 @strlen(ptr %p) memory(none)
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}

define i64 @shortens(ptr %p, ptr %q) {
  %end = call ptr @strchr(ptr %p, i32 0)
  store i8 0, ptr %q
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

define i64 @shortens.suspect(ptr %p, ptr %q) {
  %n = call i64 @strlen(ptr %p)
  store i8 0, ptr %q
  ret i64 %n
}

define void @copies(ptr %p) {
  call ptr @strcpy(ptr %p, ptr @line)
  ret void
}

define void @copies.proved(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @line, i64 6, i1 false)
  ret void
}

define void @copies.suspect(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @line, i64 5, i1 false)
  ret void
}

define i32 @itself(ptr %p, i64 %n) {
  %r = call i32 @memcmp(ptr %p, ptr %p, i64 %n)
  ret i32 %r
}

define i32 @itself.proved(ptr %p, i64 %n) {
  ret i32 0
}

define float @magnitude(float %x) {
  %r = call float @fabsf(float %x)
  ret float %r
}

define float @magnitude.proved(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

; It may set errno.
define float @root(float %x) {
  %r = call float @sqrtf(float %x)
  ret float %r
}

define float @root.suspect(float %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}

define i32 @boxed(i32 %x) {
  %p = call ptr @malloc(i64 4)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %none, label %some
none:
  ret i32 0
some:
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %v
}

define i32 @boxed.proved(i32 %x) {
  ret i32 %x
}

define i32 @boxed.suspect(i32 %x) {
  ret i32 1
}

define void @hands_on() {
  %p = call ptr @malloc(i64 4)
  call void @keep(ptr %p)
  ret void
}

define void @hands_on.suspect.from_the_stack() {
  %p = alloca i32, align 16
  call void @keep(ptr %p)
  ret void
}

define ptr @cleared(i64 %n) {
entry:
  %p = call ptr @malloc(i64 %n)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %end, label %clear
clear:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  br label %end
end:
  ret ptr %p
}

define ptr @cleared.proved(i64 %n) {
  %p = call ptr @calloc(i64 1, i64 %n)
  ret ptr %p
}

define ptr @cleared.suspect.twice_the_size(i64 %n) {
  %p = call ptr @calloc(i64 2, i64 %n)
  ret ptr %p
}

define ptr @zeroed(i64 %n) {
  %p = call ptr @calloc(i64 %n, i64 1)
  ret ptr %p
}

define ptr @zeroed.suspect(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}

define void @releases(ptr %p, i1 %c) {
entry:
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %end, label %some
some:
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

define void @releases.proved(ptr %p, i1 %c) {
  call void @free(ptr %p)
  ret void
}

define void @releases.suspect(ptr %p, i1 %c) {
  ret void
}

define i1 @long_equal(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  %r = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  store i8 0, ptr %a
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

define i1 @long_equal.proved(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  %r = call i32 @bcmp(ptr %a, ptr %b, i64 %n)
  store i8 0, ptr %a
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

define i1 @long_equal.suspect.shorter(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  %m = lshr i64 %n, 1
  %r = call i32 @bcmp(ptr %a, ptr %b, i64 %m)
  store i8 0, ptr %a
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

define i1 @long_equal.suspect.late(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  store i8 0, ptr %a
  %r = call i32 @bcmp(ptr %a, ptr %b, i64 %n)
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

define i1 @long_less(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  %r = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  %c = icmp slt i32 %r, 0
  ret i1 %c
}

define i1 @long_less.suspect(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
  %r = call i32 @bcmp(ptr %a, ptr %b, i64 %n)
  %c = icmp slt i32 %r, 0
  ret i1 %c
}
