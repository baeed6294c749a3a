; RUN: irpad opt -passes=function-attrs
@kept = global ptr null
declare noalias ptr @malloc(i64) nounwind memory(inaccessiblemem: readwrite)
declare void @opaque(ptr captures(none))

define void @escapes(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

define ptr @identity(ptr %p) {
  ret ptr %p
}

define i1 @is_null(ptr %p) {
  %null = icmp eq ptr %p, null
  ret i1 %null
}

define ptr @fresh() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define i8 @volatile_load(ptr %p) {
  %v = load volatile i8, ptr %p
  ret i8 %v
}

define void @unknown_callee(ptr %p) {
  call void @opaque(ptr %p)
  ret void
}

define i1 @even(i4 noundef %n) {
  %zero = icmp eq i4 %n, 0
  br i1 %zero, label %yes, label %more
yes:
  ret i1 true
more:
  %less = add i4 %n, -1
  %r = call i1 @odd(i4 %less)
  ret i1 %r
}

define i1 @odd(i4 noundef %n) {
  %e = call i1 @even(i4 %n)
  %r = xor i1 %e, true
  ret i1 %r
}
