; A whole program for x86 goes on, with a warning. Anything else stops.
; RUN: irpad run %s
; RUN: irpad run %s --fn read

target triple = "x86_64-unknown-linux-gnu"

@packed = global <{ i8, i32 }> <{ i8 1, i32 7 }>, align 4

define i32 @read() {
  %x = load i32, ptr getelementptr (i8, ptr @packed, i64 1), align 4
  ret i32 %x
}

define i32 @main() {
  %x = call i32 @read()
  ret i32 %x
}
