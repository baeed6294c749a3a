; RUN: irpad opt -disable-output
; Constraints against the call.

define void @unclosed() {
  call void asm "", "~{memory"()
  ret void
}

define void @order() {
  %x = call i8 asm "", "r,=r"(i8 1)
  ret void
}

define void @tied_to_nothing() {
  call void asm "", "0"(i8 1)
  ret void
}

define void @outputs() {
  %x = call i8 asm "", "=r,=r"()
  ret void
}

define void @inputs() {
  call void asm "", "r,r"(i8 1)
  ret void
}

define void @varargs() {
  call void (...) asm "", ""()
  ret void
}

define void @indirect_untyped() {
  call void asm "", "=*m"(ptr null)
  ret void
}

define void @direct_typed() {
  call void asm "", "r"(ptr elementtype(i8) null)
  ret void
}

define void @labels() {
  callbr void asm "", ""() to label %next [label %other]
next:
  ret void
other:
  ret void
}
