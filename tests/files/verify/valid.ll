; RUN: irpad opt -disable-output
; Odd, but LLVM accepts it.

declare i8 @get()
declare void @throw()

define void @dead_code() {
  ret void
dead:
  %x = add i8 %x, %y
  %y = add i8 %x, 1
  br label %dead
}

define void @phis_swap() {
entry:
  br label %loop
loop:
  %a = phi i8 [ 0, %entry ], [ %b, %loop ]
  %b = phi i8 [ 1, %entry ], [ %a, %loop ]
  br label %loop
}

define void @two_edges() {
entry:
  br i1 true, label %next, label %next
next:
  %x = phi i8 [ 1, %entry ], [ 1, %entry ]
  ret void
}

define void @result_on_its_edge() personality ptr null {
entry:
  %x = invoke i8 @get() to label %join unwind label %pad
pad:
  %e = landingpad i8 cleanup
  br label %join
join:
  %y = phi i8 [ %x, %entry ], [ 0, %pad ]
  ret void
}

define void @result_in_a_loop() personality ptr null {
  %x = invoke i8 @get() to label %loop unwind label %pad
pad:
  %e = landingpad i8 cleanup
  resume i8 %e
loop:
  %y = add i8 %x, 1
  br label %loop
}

define void @cleanup_in_a_catch() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %s = catchswitch within none [label %handler] unwind label %outer
handler:
  %c = catchpad within %s []
  invoke void @throw() [ "funclet"(token %c) ] to label %caught unwind label %inner
caught:
  catchret from %c to label %done
inner:
  %i = cleanuppad within %c []
  cleanupret from %i unwind label %outer
outer:
  %o = cleanuppad within none []
  cleanupret from %o unwind to caller
}

define void @other_signature() {
  call void @get(i32 1)
  ret void
}

declare void @llvm.lifetime.end.p0(i64, ptr)
define void @dropped_size(i64 %n) {
  %p = alloca i8
  call void @llvm.lifetime.end.p0(i64 %n, ptr %p)
  ret void
}

define void @one_lane() {
  %x = bitcast <1 x ptr> undef to ptr
  ret void
}

define void @equal_type_nodes() {
  store i8 1, ptr null, !tbaa !{!{!"int", !{!"root"}}, !{!"int", !{!"root"}}, i64 0}
  ret void
}

define void @wrapping_range() {
  %x = load i8, ptr null, !range !{i8 1, i8 2, i8 9, i8 0}
  ret void
}

define void @asm_label() {
  %x = callbr i8 asm "", "=r,0,!i,~{memory}"(i8 1) to label %next [label %other]
next:
  ret void
other:
  ret void
}
