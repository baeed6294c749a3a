; RUN: irpad opt -passes=remove-gep
; The stride of a scalable vector is known only when the code runs.

define ptr @lane(ptr %p, i64 %i) {
  %q = getelementptr <vscale x 4 x i32>, ptr %p, i64 %i, i64 3
  ret ptr %q
}
