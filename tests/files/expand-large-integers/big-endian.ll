; RUN: irpad opt -passes=expand-large-integers
target datalayout = "E-i64:64"

@value = global i72 4660

define i8 @top_byte(ptr %p, ptr %q) {
  %x = load i72, ptr %p, align 8
  store i72 %x, ptr %q, align 8
  %down = lshr i72 %x, 64
  %r = trunc i72 %down to i8
  ret i8 %r
}

define i32 @low_lane(<4 x i32> %v) {
  %x = bitcast <4 x i32> %v to i128
  %r = trunc i128 %x to i32
  ret i32 %r
}

define i64 @low_chunk(i128 %x) {
  %r = trunc i128 %x to i64
  ret i64 %r
}
