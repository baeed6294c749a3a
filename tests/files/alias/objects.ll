; RUN: irpad opt -passes=print<basic-aa> -disable-output
; RUN: irpad opt -passes=print<dyck-aa> -disable-output

@a = global i32 0
@b = external global i32
@same = alias i32, i32* @a
@replaceable = weak alias i32, i32* @a

declare void @keep(i32*)
declare void @look(i32* nocapture)

define void @globals() {
  store i32 0, i32* @a
  store i32 0, i32* @b
  store i32 0, i32* @same
  store i32 0, i32* @replaceable
  ret void
}

; Eight bytes do not fit in @a, but @b may be larger than it is declared.
define void @sizes(i64* %wide) {
  store i64 0, i64* %wide
  store i32 0, i32* @a
  store i32 0, i32* @b
  ret void
}

define void @parameters(i32* noalias %own, i32* %p, i32* %q) {
  store i32 0, i32* %own
  store i32 0, i32* %p
  store i32 0, i32* %q
  ret void
}

define void @escapes(i64 %address) {
  %kept = alloca i32
  %seen = alloca i32
  call void @keep(i32* %kept)
  call void @look(i32* %seen)
  %made = inttoptr i64 %address to i32*
  store i32 0, i32* %kept
  store i32 0, i32* %seen
  store i32 0, i32* %made
  ret void
}

define void @null(i32* %p) {
  store i32 0, i32* %p
  store i32 0, i32* null
  store i32 0, i32 addrspace(1)* null
  ret void
}
