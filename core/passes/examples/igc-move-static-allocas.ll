; RUN: irpad opt -passes='igc-move-static-allocas,igc-verify<strict>'
; Both allocas move to the entry block. For %scratch that is
; harmless. The address of %cell lives on in %previous, so
; once all iterations share one slot, %seen reads a new value.
define spir_kernel void @chain(ptr addrspace(1) %out, i32 %n) {
entry:
  %first = alloca i32, align 4
  store i32 0, ptr %first, align 4
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %previous = phi ptr [ %first, %entry ], [ %cell, %loop ]
  %cell = alloca i32, align 4
  store i32 %i, ptr %cell, align 4
  %seen = load i32, ptr %previous, align 4
  %next = add i32 %i, 1
  %done = icmp sgt i32 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  %scratch = alloca i32, align 4
  store i32 %seen, ptr %scratch, align 4
  %result = load i32, ptr %scratch, align 4
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}
