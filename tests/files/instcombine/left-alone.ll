; RUN: irpad opt -passes=instcombine
; Nothing here may change.

declare void @unknown(ptr)
declare i32 @personality(...)

define i32 @may_be_poison(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  %r = zext i1 %both to i32
  ret i32 %r
}

define i24 @narrower_is_illegal(i32 %x) {
  %sum = add i32 %x, 1
  %r = trunc i32 %sum to i24
  ret i24 %r
}

define void @volatile_and_escaping() {
  %a = alloca i32
  %b = alloca i32
  store volatile i32 1, ptr %a
  store i32 1, ptr %b
  call void @unknown(ptr %b)
  store i32 2, ptr %b
  ret void
}

define i32 @not_optimised(i32 %x) noinline optnone {
  %r = mul i32 %x, 2
  ret i32 %r
}

define void @pad_that_never_runs() personality ptr @personality {
entry:
  br i1 true, label %exit, label %never
never:
  invoke void @unknown(ptr null) to label %exit unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
exit:
  ret void
}
