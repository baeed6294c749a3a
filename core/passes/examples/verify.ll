; RUN: irpad opt -passes=verify
; %doubled is used where it may not have been computed. The
; error points at both places.
define i32 @pick(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join

then:
  %doubled = shl i32 %x, 1
  br label %join

join:
  ret i32 %doubled
}
