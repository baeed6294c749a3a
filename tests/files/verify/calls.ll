; RUN: irpad opt -disable-output
; Call sites, operand bundles and musttail.

declare void @take(ptr)
declare void @log(...)
declare i8 @get()

define void @metadata_argument(ptr %f) {
  call void %f(metadata !{})
  ret void
}

define void @token_result(ptr %f) {
  %t = call token %f()
  ret void
}

define void @variable_sret() {
  call void (...) @log(ptr sret(i8) null)
  ret void
}

define void @variable_attribute() {
  call void (...) @log(i8 nonnull 1)
  ret void
}

define void @speculatable() {
  call void @take(ptr null) speculatable
  ret void
}

define void @immediate() {
  call void @take(ptr immarg null)
  ret void
}

define void @element_type() {
  call void @take(ptr elementtype(i8) null)
  ret void
}

define void @plain_alloca() {
  %p = alloca i8
  call void @take(ptr inalloca(i8) %p)
  ret void
}

define void @plain_error(ptr %p) {
  call void @take(ptr swifterror %p)
  ret void
}

define void @two_bundles() {
  call void @take(ptr null) [ "deopt"(), "deopt"() ]
  ret void
}

define void @funclet_of_nothing() {
  call void @take(ptr null) [ "funclet"(i8 1) ]
  ret void
}

define void @guard_of_two() {
  call void @take(ptr null) [ "cfguardtarget"(ptr null, ptr null) ]
  ret void
}

define void @callbr_of_function() {
  callbr void @take(ptr null) to label %next []
next:
  ret void
}

define void @tail_not_last(ptr %p) {
  musttail call void @take(ptr %p)
  unreachable
}

define i8 @tail_result_dropped() {
  %x = musttail call i8 @get()
  ret i8 0
}

define void @tail_parameters() {
  musttail call void @take(ptr null)
  ret void
}

define void @tail_result() {
  %x = musttail call i8 @get()
  ret void
}

define void @tail_varargs() {
  musttail call void (...) @log()
  ret void
}

define void @tail_convention(ptr %p) {
  musttail call fastcc void @take(ptr %p)
  ret void
}

define void @tail_attribute(ptr %p) {
  musttail call void @take(ptr inreg %p)
  ret void
}

define void @tail_asm() {
  musttail call void asm "", ""()
  ret void
}
