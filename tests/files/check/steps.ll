; RUN: irpad check --budget=2000000 -passes=expand-large-integers,igc-move-static-allocas,verify,inject-printf
; RUN: irpad check --budget=200000 -passes=igc-move-static-allocas --json
; RUN: irpad check
; Each step gets a verdict, and the first guilty one is named.

define i128 @add(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}

define i1 @second_slot_is_first() {
entry:
  br label %loop

loop:
  %last = phi ptr [ null, %entry ], [ %slot, %loop ]
  %slot = alloca i8
  %is_first = icmp eq ptr %last, null
  br i1 %is_first, label %loop, label %exit

exit:
  %same = icmp eq ptr %last, %slot
  ret i1 %same
}

define void @copy(ptr %to, ptr %from) {
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}
