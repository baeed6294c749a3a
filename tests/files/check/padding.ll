; RUN: irpad check --budget=1000000 -passes=expand-large-integers
; The padding of an undef initialiser is undef too, as it is once the type has been rewritten.

@wide = global i66 undef

define void @set() {
  store i66 1, ptr @wide
  ret void
}
