; RUN: irpad opt -passes=expand-large-integers,expand-large-integers
; Nothing can stand between these phis and the pad to join their chunks, so it gets wide ones.
declare i32 @personality(...)
declare void @may_throw()

define void @f(ptr %p, i128 %x) personality ptr @personality {
entry:
  %y = add i128 %x, 1
  invoke void @may_throw() to label %again unwind label %dispatch
again:
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %shared = phi i128 [ %x, %entry ], [ %y, %again ]
  %only = phi i128 [ 1, %entry ], [ %y, %again ]
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %pad = catchpad within %switch [i128 %shared, i128 %only]
  store i128 %shared, ptr %p, align 8
  catchret from %pad to label %done
done:
  ret void
}
