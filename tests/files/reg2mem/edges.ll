; RUN: irpad opt -passes=reg2mem
declare i32 @get()
declare i32 @personality(...)

define i8 @swapped_phis(i8 %x, i8 %y) {
entry:
  br label %loop
loop:
  %a = phi i8 [ %x, %entry ], [ %b, %loop ]
  %b = phi i8 [ %y, %entry ], [ %a, %loop ]
  %again = icmp ult i8 %a, %b
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %b
}

define i32 @result_of_invoke() personality ptr @personality {
entry:
  %v = invoke i32 @get() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %done
done:
  %r = phi i32 [ %v, %entry ], [ 0, %pad ]
  ret i32 %r
}
