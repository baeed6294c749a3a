; RUN: irpad opt -passes=constprop
; Loads from constant globals on a big-endian target, and comparisons of addresses.

target datalayout = "E-p:32:32"

@table = constant { i16, [2 x i8], ptr } { i16 258, [2 x i8] c"\03\04", ptr @a }
@replaceable = weak constant i32 1
@a = global i32 0
@b = global i32 0
@maybe = extern_weak global i32

define i32 @across_members() {
  %r = load i32, ptr @table
  ret i32 %r
}

define i1 @through_a_pointer() {
  %field = getelementptr { i16, [2 x i8], ptr }, ptr @table, i32 0, i32 2
  %p = load ptr, ptr %field
  %r = icmp eq ptr %p, @b
  ret i1 %r
}

define i1 @not_null() {
  %r = icmp ne ptr null, @a
  ret i1 %r
}

define void @all_stay(ptr %out) {
  %weak = load i32, ptr @replaceable
  store volatile i32 %weak, ptr %out
  %volatile = load volatile i32, ptr @table
  store volatile i32 %volatile, ptr %out
  %may_touch = icmp eq ptr getelementptr (i8, ptr @a, i32 4), @b
  store volatile i1 %may_touch, ptr %out
  %may_be_null = icmp eq ptr @maybe, null
  store volatile i1 %may_be_null, ptr %out
  ret void
}

define ptr @scalable_stride() {
  %p = getelementptr <vscale x 1 x i8>, ptr @a, i32 1
  ret ptr %p
}
