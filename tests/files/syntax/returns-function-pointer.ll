; RUN: irpad opt
; Since LLVM 3.7 this type is the call's result, though it looks like the old spelling.
define i32 @f() {
  %callee = call i32 (...)* @get()
  %result = call i32 (...) %callee()
  ret i32 %result
}

declare i32 (...)* @get()
