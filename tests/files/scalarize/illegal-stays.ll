; RUN: irpad opt -passes='scalarize<illegal>'
; Other modules depend on a signature, so it stays, with a warning.
define i8 @signature(<17 x i8> %v) {
  %r = call <17 x i8> @opaque(<17 x i8> %v)
  %sum = add <17 x i8> %r, %v
  %last = extractelement <17 x i8> %sum, i32 16
  ret i8 %last
}

declare <17 x i8> @opaque(<17 x i8>)
