; RUN: irpad opt -passes=constprop
; With typed pointers an address keeps its indices.

@table = constant [2 x i32] [i32 1, i32 1065353216]

define float @reinterpreted(i32** %out) {
  %p = getelementptr inbounds [2 x i32], [2 x i32]* @table, i64 0, i64 1
  store i32* %p, i32** %out
  %q = bitcast i32* %p to float*
  %r = load float, float* %q
  ret float %r
}
