; RUN: irpad opt -passes=cleanup-eh-selectors
; The outer selector names the catch-all global and gets its value, null. The
; inner one is a cleanup (i32 0) that rethrows, so it must catch everything too.

@llvm.eh.catch.all.value = linkonce constant ptr null

define i32 @f() personality ptr @personality {
cleanup:
  %exception = call ptr @llvm.eh.exception()
  %inner = call i32 (ptr, ptr, ...) @llvm.eh.selector(
      ptr %exception, ptr @personality, i32 0)
  invoke void @_Unwind_Resume_or_Rethrow(ptr %exception)
      to label %never unwind label %handler

never:
  unreachable

handler:
  %pad = landingpad { ptr, i32 } cleanup
  %caught = call ptr @llvm.eh.exception()
  %outer = call i32 (ptr, ptr, ...) @llvm.eh.selector(
      ptr %caught, ptr @personality, ptr @llvm.eh.catch.all.value)
  ret i32 %outer
}

declare ptr @llvm.eh.exception()
declare i32 @llvm.eh.selector(ptr, ptr, ...)
declare void @_Unwind_Resume_or_Rethrow(ptr)
declare i32 @personality(...)
