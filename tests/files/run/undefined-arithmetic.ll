; RUN: irpad run %s --fn divide -- 7 0
; RUN: irpad run %s --fn divide -- -128 -1
; RUN: irpad run %s --fn divide -- 7 poison
; RUN: irpad run %s --fn divide -- 7 undef
; RUN: irpad run %s --fn divide -- poison 2
; RUN: irpad run %s --fn branch -- poison
; RUN: irpad run %s --fn branch -- undef
; RUN: irpad run %s --fn branch -- false
; RUN: irpad run %s --fn outer -- 0
; RUN: irpad run %s --fn outer -- 1
; RUN: irpad run %s --fn outer -- 2
; RUN: irpad run %s --fn outer -- 3
; RUN: irpad run %s --fn outer -- 4
; RUN: irpad run %s --fn outer -- 5
; RUN: irpad run %s --fn outer -- 6

define i8 @divide(i8 %a, i8 %b) {
  %q = sdiv i8 %a, %b
  ret i8 %q
}

define void @branch(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret void
no:
  unreachable
}

define void @outer(i8 %case) {
  call void @promise(i8 %case)
  ret void
}

define void @promise(i8 %case) {
  %slot = alloca i32, align 4
  switch i8 %case, label %assume [
    i8 1, label %bundle
    i8 2, label %noundef
    i8 3, label %noreturn
    i8 4, label %type
    i8 5, label %convention
    i8 6, label %null
  ]
assume:
  call void @llvm.assume(i1 false)
  ret void
bundle:
  call void @llvm.assume(i1 true) [ "align"(ptr %slot, i64 8) ]
  ret void
noundef:
  call void @branch(i1 noundef poison)
  ret void
noreturn:
  call void @branch(i1 true) noreturn
  ret void
type:
  call void @branch(i32 1)
  ret void
convention:
  call fastcc void @branch(i1 true)
  ret void
null:
  call void null()
  ret void
}

declare void @llvm.assume(i1)
