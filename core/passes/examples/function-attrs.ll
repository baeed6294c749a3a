; RUN: irpad opt -passes=function-attrs
; @get only reads through its parameter, and @copy learns that from it. The linker may replace @shared, so it gets nothing.
define i32 @get(ptr captures(address) %p) {
  %value = load i32, ptr %p, align 4
  ret i32 %value
}

define void @copy(ptr %to, ptr %from) {
  %value = call i32 @get(ptr %from)
  store i32 %value, ptr %to, align 4
  ret void
}

define linkonce_odr i32 @shared(i32 %x) {
  ret i32 %x
}
