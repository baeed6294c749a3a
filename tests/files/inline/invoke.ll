; RUN: irpad opt -passes=inline
; What the copied code throws or resumes must reach %handler.
@type = external constant ptr
declare i32 @personality(...)
declare void @may_throw()
declare void @release() nounwind

define internal i32 @guarded() personality ptr @personality {
entry:
  call void @may_throw()
  invoke void @may_throw() to label %fine unwind label %cleanup
fine:
  call void @release()
  ret i32 7
cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @release()
  resume { ptr, i32 } %thrown
}

define i32 @caller() personality ptr @personality {
entry:
  invoke void @may_throw() to label %second unwind label %handler
second:
  %value = invoke i32 @guarded() to label %done unwind label %handler
done:
  %result = phi i32 [ %value, %second ]
  ret i32 %result
handler:
  %which = phi i32 [ 1, %entry ], [ 2, %second ]
  %caught = landingpad { ptr, i32 } catch ptr @type
  %selector = extractvalue { ptr, i32 } %caught, 1
  %code = add i32 %which, %selector
  ret i32 %code
}
