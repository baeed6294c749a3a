; RUN: irpad opt -passes=jump-threading
; Whoever comes from %missing is sure to go on to %fail, so that edge gets its
; own copy of the call and skips the test.

define i32 @lookup(i1 %found, i32 %value) {
entry:
  br i1 %found, label %test, label %missing

missing:
  call void @trace(i32 0)
  br label %test

test:
  %result = phi i32 [ -1, %missing ], [ %value, %entry ]
  call void @trace(i32 %result)
  %is_error = icmp slt i32 %result, 0
  br i1 %is_error, label %fail, label %done

fail:
  call void @trace(i32 1)
  ret i32 0

done:
  ret i32 %result
}

declare void @trace(i32)
