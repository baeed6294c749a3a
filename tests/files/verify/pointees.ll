; RUN: irpad opt -disable-output
; Typed pointers must point to what is accessed through them.

define void @load(i8* %p) {
  %x = load i32, i8* %p
  ret void
}

define void @store(i8* %p) {
  store i32 1, i8* %p
  ret void
}

define void @gep(i8* %p) {
  %x = getelementptr i32, i8* %p, i32 1
  ret void
}

define void @exchange(i8* %p) {
  %x = atomicrmw xchg i8* %p, i32 1 seq_cst
  ret void
}

define void @atomic_vector(<2 x i8>* %p) {
  %x = load atomic <2 x i8>, <2 x i8>* %p seq_cst, align 2
  ret void
}

declare void @by_value(i8* byval(i32))
declare void @error_slot(i8* swifterror)
