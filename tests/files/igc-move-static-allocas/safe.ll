; RUN: irpad opt -passes='gen-legalize,igc-verify<strict>'
; The preset moves only %local. The others stay, and so do their findings.

define i1 @f(i1 %c) {
entry:
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %compared, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %compared = alloca i32
  %local = alloca i32
  %ended = alloca i32
  store i32 0, ptr %local
  store i32 0, ptr %ended
  call void @llvm.lifetime.end.p0(ptr %ended)
  %same = icmp eq ptr %previous, %compared
  br i1 %first, label %loop, label %exit
exit:
  br i1 %c, label %rare, label %end
rare:
  %unknown = alloca i32, i32 poison
  br label %end
end:
  ret i1 %same
}
