; RUN: irpad run %s -- 1
; RUN: irpad run %s --passes instcombine -- 1
; The program prints the same with its library calls folded.

target datalayout = "e-i64:64-n8:16:32:64"

@hello = constant [7 x i8] c"hello\0A\00"
@help = constant [5 x i8] c"help\00"
@dot = constant [2 x i8] c".\00"
@int = constant [4 x i8] c"%d\0A\00"
@long = constant [5 x i8] c"%ld\0A\00"
@somewhere = global ptr @help
@line = constant [4 x i8] c"%s\0A\00"

declare i64 @strlen(ptr)
declare i64 @strnlen(ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @abs(i32)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @strcpy(ptr, ptr)
declare ptr @memset(ptr, i32, i64)
declare ptr @malloc(i64)
declare void @free(ptr)
declare double @pow(double, double)
declare i32 @printf(ptr, ...)

define i32 @main(i32 %argc) {
  %buffer = alloca [8 x i8]
  %negative = sub i32 -4, %argc
  %strlen = call i64 @strlen(ptr @hello)
  call i32 (ptr, ...) @printf(ptr @long, i64 %strlen)
  %strnlen = call i64 @strnlen(ptr @hello, i64 3)
  call i32 (ptr, ...) @printf(ptr @long, i64 %strnlen)
  %strcmp = call i32 @strcmp(ptr @hello, ptr @hello)
  call i32 (ptr, ...) @printf(ptr @int, i32 %strcmp)
  %strncmp = call i32 @strncmp(ptr @hello, ptr @help, i64 3)
  call i32 (ptr, ...) @printf(ptr @int, i32 %strncmp)
  %memcmp = call i32 @memcmp(ptr @hello, ptr %buffer, i64 0)
  call i32 (ptr, ...) @printf(ptr @int, i32 %memcmp)
  %sprintf = call i32 (ptr, ptr, ...) @sprintf(ptr %buffer, ptr @help)
  call i32 (ptr, ...) @printf(ptr @int, i32 %sprintf)
  %abs = call i32 @abs(i32 %negative)
  call i32 (ptr, ...) @printf(ptr @int, i32 %abs)
  %first = call ptr @strchr(ptr @hello, i32 108)
  call i32 (ptr, ...) @printf(ptr @line, ptr %first)
  %last = call ptr @strrchr(ptr @hello, i32 108)
  call i32 (ptr, ...) @printf(ptr @line, ptr %last)
  %copy = call ptr @strcpy(ptr %buffer, ptr @help)
  call i32 (ptr, ...) @printf(ptr @line, ptr %copy)
  %filled = call ptr @memset(ptr %buffer, i32 65, i64 3)
  call i32 (ptr, ...) @printf(ptr @line, ptr %filled)
  %order = call i32 @strcmp(ptr @hello, ptr @help)
  %sign = ashr i32 %order, 31
  call i32 (ptr, ...) @printf(ptr @int, i32 %sign)
  %base = sitofp i32 %negative to double
  %square = call double @pow(double %base, double 2.0) memory(none)
  %whole = fptosi double %square to i32
  call i32 (ptr, ...) @printf(ptr @int, i32 %whole)
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %block
  call void @free(ptr %block)
  call void @free(ptr null)
  %slot = alloca i8
  %other = load volatile ptr, ptr @somewhere
  %same = icmp eq ptr %slot, %other
  %same.int = zext i1 %same to i32
  call i32 (ptr, ...) @printf(ptr @int, i32 %same.int)
  call i32 (ptr, ...) @printf(ptr @dot)
  call i32 (ptr, ...) @printf(ptr @hello)
  ret i32 0
}
