; RUN: irpad opt
; A wrong name or type does not hide what the verifier finds.
define i32 @f(i64 %wide) {
  %a = add i32 %b, %missing
  %b = add i32 %wide, 1
  ret i32 %a
}
