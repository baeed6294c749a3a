; RUN: irpad opt -passes=cleanup-eh-selectors,cleanup-eh-selectors
; No selector dominates the rethrow. The exception of %reaches gets there through a cast and a phi,
; and that of %stays does not. The second run adds nothing.

@everything = external constant i8
@type = external constant i8
@llvm.eh.catch.all.value = linkonce constant i8* @everything

define void @f(i1 %c) personality i8* null {
entry:
  br i1 %c, label %left, label %right

left:
  %e = call i8* @llvm.eh.exception()
  %object = bitcast i8* %e to i32*
  %reaches = call i32 (i8*, i8*, ...) @llvm.eh.selector(i8* %e, i8* null, i8* @type)
  br label %rethrow

right:
  %other = call i8* @llvm.eh.exception()
  %stays = call i32 (i8*, i8*, ...) @llvm.eh.selector(i8* %other, i8* null, i32 0)
  br label %rethrow

rethrow:
  %which = phi i32* [ %object, %left ], [ null, %right ]
  invoke void @_Unwind_Resume_or_Rethrow(i32* %which) to label %done unwind label %pad

pad:
  landingpad { i8*, i32 } cleanup
  ret void

done:
  ret void
}

declare i8* @llvm.eh.exception()
declare i32 @llvm.eh.selector(i8*, i8*, ...)
declare void @_Unwind_Resume_or_Rethrow(i32*)
