; RUN: irpad opt -passes=igc-move-static-allocas -disable-output
; Only %compared, %stored and %passed can be told from the slot of an earlier iteration.
declare void @keeps(ptr)
declare void @reads(ptr nocapture)

define void @f(ptr %out, i1 %c) {
entry:
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %compared, %latch ]
  %compared = alloca i32
  %stored = alloca [2 x i32]
  %passed = alloca i32
  %local = alloca i32
  %same = icmp eq ptr %previous, %compared
  %element = getelementptr i32, ptr %stored, i32 1
  store ptr %element, ptr %out
  call void @keeps(ptr %passed)
  call void @reads(ptr %local)
  br i1 %c, label %side, label %latch
side:
  br label %latch
latch:
  %either = phi ptr [ %local, %side ], [ %out, %loop ]
  store i32 0, ptr %either
  br i1 %same, label %exit, label %loop
exit:
  %once = alloca i32
  call void @keeps(ptr %once)
  ret void
}
