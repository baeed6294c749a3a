; RUN: irpad opt -passes=deadargelim
; @record loses %line, which it never uses, and its result, which no caller does.
@last = global i32 0

define internal i32 @record(i32 %code, i32 %line) {
  store i32 %code, ptr @last, align 4
  ret i32 %code
}

define void @fail(i32 %code) {
  %ignored = call i32 @record(i32 %code, i32 42)
  ret void
}
