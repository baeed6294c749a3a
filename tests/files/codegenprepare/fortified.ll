; RUN: irpad opt -passes=codegenprepare
; RUN: irpad run
; RUN: irpad run -passes=codegenprepare

@text = constant [3 x i8] c"ab\00"

define i32 @main() {
  %buffer = alloca [8 x i8]
  %p = bitcast [8 x i8]* %buffer to i8*
  %s = bitcast [3 x i8]* @text to i8*
  %set = call i8* @__memset_chk(i8* %p, i32 300, i64 8, i64 -1)
  %moved = call i8* @__memmove_chk(i8* %set, i8* %s, i64 3, i64 -1)
  %copied = call i8* @__strcpy_chk(i8* %moved, i8* %s, i64 -1)
  %end = call i8* @__stpncpy_chk(i8* %copied, i8* %s, i64 4, i64 -1)
  %stays = call i8* @__strcpy_chk(i8* %end, i8* %s, i64 6)
  call i32 @puts(i8* %p)
  ret i32 0
}

define void @stay(i8* %p, i8* %s) {
  call i8* @__strcat_chk(i8* %p, i8* %s, i64 -1)
  call i8* @__strcpy_chk(i8* %p, i8* %s, i64 -1) nobuiltin
  call i8* @__memcpy_chk(i8* %p, i8* %s, i32 1, i32 -1)
  ret void
}

declare i8* @__memset_chk(i8*, i32, i64, i64)
declare i8* @__memmove_chk(i8*, i8*, i64, i64)
declare i8* @__strcpy_chk(i8*, i8*, i64)
declare i8* @__stpncpy_chk(i8*, i8*, i64, i64)
declare i8* @__strcat_chk(i8*, i8*, i64)
declare i8* @__memcpy_chk(i8*, i8*, i32, i32)
declare i32 @puts(i8*)
