; RUN: irpad opt -disable-output
; Allocas, loads, stores and atomics.

%Opaque = type opaque

define void @alloca_unsized() {
  %x = alloca %Opaque
  ret void
}

define void @alloca_count() {
  %x = alloca i8, float 1.0
  ret void
}

define void @load_unsized() {
  %x = load %Opaque, ptr null
  ret void
}

define void @store_address() {
  store i8 1, i64 0
  ret void
}

define void @load_release() {
  %x = load atomic i8, ptr null release, align 1
  ret void
}

define void @store_acquire() {
  store atomic i8 1, ptr null acquire, align 1
  ret void
}

define void @atomic_struct() {
  %x = load atomic { i8 }, ptr null acquire, align 1
  ret void
}

define void @atomic_size() {
  store atomic i24 1, ptr null release, align 4
  ret void
}

define void @weak_fence() {
  fence monotonic
  ret void
}

define void @cmpxchg_unordered() {
  %x = cmpxchg ptr null, i8 1, i8 2 unordered monotonic
  ret void
}

define void @cmpxchg_failure() {
  %x = cmpxchg ptr null, i8 1, i8 2 seq_cst release
  ret void
}

define void @cmpxchg_float() {
  %x = cmpxchg ptr null, float 1.0, float 2.0 seq_cst seq_cst
  ret void
}

define void @cmpxchg_unlike() {
  %x = cmpxchg ptr null, i8 1, i16 2 seq_cst seq_cst
  ret void
}

define void @rmw_add_float() {
  %x = atomicrmw add ptr null, float 1.0 seq_cst
  ret void
}

define void @rmw_fadd_integer() {
  %x = atomicrmw fadd ptr null, i32 1 seq_cst
  ret void
}

define void @swifterror_integer() {
  %x = alloca swifterror i32
  ret void
}

define void @swifterror_escapes(ptr swifterror %error) {
  store ptr %error, ptr null
  ret void
}
