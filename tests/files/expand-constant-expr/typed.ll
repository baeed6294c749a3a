; RUN: irpad opt -passes=expand-constant-expr
; What has to be a constant stays one, and a division runs only on its own edge.

@g = global i32 0

declare i32 @personality(...)
declare void @takes(i32*)
declare i32 @llvm.eh.typeid.for(i8*)

define i32 @constants_needed() personality i32 (...)* @personality {
entry:
  call void asm sideeffect "", "i"(i8* bitcast (i32* @g to i8*))
  invoke void bitcast (void (i32*)* @takes to void (i8*)*)(i8* bitcast (i32* @g to i8*))
      to label %done unwind label %pad
done:
  ret i32 0
pad:
  %caught = landingpad { i8*, i32 } catch i8* bitcast (i32* @g to i8*)
  %id = call i32 @llvm.eh.typeid.for(i8* bitcast (i32* @g to i8*))
  ret i32 %id
}

define i64 @division(i1 %skip) {
entry:
  br i1 %skip, label %other, label %join
other:
  br label %join
join:
  %r = phi i64 [ udiv (i64 1, i64 ptrtoint (i32* @g to i64)), %entry ], [ 0, %other ]
  ret i64 %r
}
