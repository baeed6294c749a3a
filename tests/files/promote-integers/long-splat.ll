; RUN: irpad opt -passes=promote-integers,expand-large-integers
; A vector beyond the limits keeps the type of its lanes too.
@v = global <2000 x i7> splat (i7 1)
@w = global { i7, <2000 x i128> } { i7 1, <2000 x i128> splat (i128 1) }

define void @f(ptr %p) {
  store <vscale x 2 x i7> splat (i7 1), ptr %p
  ret void
}
