; RUN: irpad opt -passes=scalarize
; Flags stay with each lane. A condition or an index that may be undef is
; frozen, so that all lanes see the same one.
define <2 x i8> @casts(<2 x i32> %a, <2 x float> %f, i1 %c) {
  %sum = add nsw <2 x i32> %a, <i32 1, i32 2>
  %bits = bitcast <2 x float> %f to <2 x i32>
  %less = icmp slt <2 x i32> %sum, %bits
  %least = select <2 x i1> %less, <2 x i32> %sum, <2 x i32> %bits
  %either = select i1 %c, <2 x i32> %least, <2 x i32> %a
  %low = trunc <2 x i32> %either to <2 x i8>
  ret <2 x i8> %low
}

define <2 x ptr> @addresses(ptr noundef %base, <2 x i64> %i) {
  %p = getelementptr inbounds { i8, i32 }, ptr %base, <2 x i64> %i, <2 x i32> <i32 1, i32 1>
  ret <2 x ptr> %p
}

define <3 x i8> @variable_insert(<3 x i8> %v, i8 %x, i32 %i) {
  %w = insertelement <3 x i8> %v, i8 %x, i32 %i
  ret <3 x i8> %w
}

define i8 @narrow_index(<4 x i8> %v, i1 noundef %i) {
  %x = extractelement <4 x i8> %v, i1 %i
  ret i8 %x
}

define i8 @out_of_range(<2 x i8> %v) {
  %x = extractelement <2 x i8> %v, i32 2
  ret i8 %x
}

; Lane 1 only feeds itself.
define i8 @loop(<2 x i8> %step, i8 noundef %n) {
entry:
  switch i8 %n, label %again [ i8 1, label %again ]
again:
  %v = phi <2 x i8> [ %step, %entry ], [ %step, %entry ], [ %next, %again ]
  %next = add <2 x i8> %v, <i8 1, i8 3>
  %first = extractelement <2 x i8> %next, i32 0
  %done = icmp eq i8 %first, %n
  br i1 %done, label %exit, label %again
exit:
  ret i8 %first
never:
  %self = add <2 x i8> %self, %step
  br label %never
}

define <2 x i1> @intrinsics(<2 x i8> %a, <2 x i8> %b) {
  %zeros = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> %a, i1 false)
  %pair = call { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow.v2i8(<2 x i8> %zeros, <2 x i8> %b)
  %overflows = extractvalue { <2 x i8>, <2 x i1> } %pair, 1
  ret <2 x i1> %overflows
}

declare <2 x i8> @llvm.ctlz.v2i8(<2 x i8>, i1)
declare { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow.v2i8(<2 x i8>, <2 x i8>)
