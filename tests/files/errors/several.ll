; RUN: irpad opt
@table = globl i32 0

define i32 @f(i32 %value, ptr %p) {
entry:
  %a = addd i32 %value, 1
  %b = add i32 %a %value
  %c = load i32, ptr %p, align 3
  %b = mul i32 %valeu, %c
  %d = fadd float 0.1,
  %e = icmp sgtt i32 %c, 0
  %v = store i32 0, ptr @table
  br label %exti

exit:
  %r = add i64 %value, 1
}

define void @g() nounwnd {
  ret void
}

!0 = !DILocation(lien: 1, scope: !0)
