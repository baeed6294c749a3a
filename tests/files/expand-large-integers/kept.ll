; RUN: irpad opt -passes=expand-large-integers
; What has no correct expansion stays, between casts, and the rest is expanded all the same.
target datalayout = "e-i64:64"

%Pair = type { i128, i8 }

@object = global i8 0
@relocated = global %Pair { i128 sub (i128 0, i128 ptrtoint (ptr @object to i128)), i8 0 }
@pair = global %Pair zeroinitializer

declare i96 @llvm.smul.fix.i96(i96, i96, i32)
declare i32 @printf(ptr, ...)

define { i128, i1 } @exchange(ptr %p, i64 %x) {
  %new = zext i64 %x to i128
  %result = cmpxchg ptr %p, i128 0, i128 %new seq_cst seq_cst, align 16
  ret { i128, i1 } %result
}

define void @others(ptr %p) {
  %x = load i96, ptr %p, align 8
  %y = call i96 @llvm.smul.fix.i96(i96 %x, i96 %x, i32 3)
  %z = call i96 asm "", "=r,0"(i96 %y)
  %n = call i32 (ptr, ...) @printf(ptr %p, i96 %z)
  %huge = zext i96 %z to i8192
  %back = trunc i8192 %huge to i96
  store i96 %back, ptr %p, align 8
  ret void
}
