; RUN: irpad opt -passes=expand-large-integers

declare i32 @personality(...)
declare void @may_throw()

; Nothing can be put before a pad.
define void @funclet(ptr %p) personality ptr @personality {
entry:
  %x = load i128, ptr %p, align 8
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %pad = catchpad within %switch [i128 %x]
  %q = udiv i128 %x, 3
  store i128 %q, ptr %p, align 8
  catchret from %pad to label %done
done:
  ret void
}

; The result exists on both edges.
define i64 @assembly_goto() {
entry:
  %r = callbr i128 asm "", "=r,!i"() to label %join [label %indirect]
indirect:
  %high = lshr i128 %r, 64
  br label %join
join:
  %x = phi i128 [ %r, %entry ], [ %high, %indirect ]
  %low = trunc i128 %x to i64
  ret i64 %low
}
