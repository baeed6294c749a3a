; RUN: irpad check
; With one operand, ctlz and cttz are defined for zero.

declare i32 @llvm.ctlz.i32(i32)
declare i32 @llvm.cttz.i32(i32)

define i1 @src(i32 %x) {
  %leading = call i32 @llvm.ctlz.i32(i32 %x)
  %trailing = call i32 @llvm.cttz.i32(i32 %x)
  %sum = add i32 %leading, %trailing
  %r = icmp eq i32 %sum, 64
  ret i1 %r
}

define i1 @tgt(i32 %x) {
  %r = icmp eq i32 %x, 0
  ret i1 %r
}
