; RUN: irpad opt -passes=scalarize
; Nothing here computes lane by lane, or has room for the extractions.
define i64 @whole(ptr %p, i32 %x) {
  %v = load <2 x i32>, ptr %p
  %w = insertelement <2 x i32> %v, i32 %x, i32 1
  %r = call <2 x i32> @opaque(<2 x i32> %w)
  %bits = bitcast <2 x i32> %r to i64
  ret i64 %bits
}

define <vscale x 2 x i32> @scalable(<vscale x 2 x i32> %v) {
  %sum = add <vscale x 2 x i32> %v, %v
  ret <vscale x 2 x i32> %sum
}

define <2 x i32> @on_an_edge(<2 x i32> %v) personality ptr @personality {
entry:
  %r = invoke <2 x i32> @opaque(<2 x i32> %v) to label %join unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %join
join:
  %either = phi <2 x i32> [ %r, %entry ], [ %v, %pad ]
  ret <2 x i32> %either
}

declare <2 x i32> @opaque(<2 x i32>)
declare i32 @personality(...)
