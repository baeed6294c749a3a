; RUN: irpad opt -disable-output
; Signatures, immediates, and the rules of single intrinsics.

declare void @spelled_as_in_llvm_22() nocreateundeforpoison
declare i32 @llvm.ctlz.i32(i32, i1)
declare float @llvm.ctpop.f32(float)
declare i8 @llvm.bswap.i8(i8)
declare i8 @llvm.smul.fix.i8(i8, i8, i32)
declare float @llvm.vector.reduce.add.v2f32(<2 x float>)
declare <2 x i8> @llvm.lrint.v2i8.f32(float)
declare void @llvm.trap()
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
declare void @llvm.localescape(...)
declare ptr @llvm.localrecover(ptr, ptr, i32)
declare void @llvm.stackprotector(ptr, ptr)
declare i32 @llvm.eh.exceptioncode(token)
declare void @llvm.experimental.guard(i1, ...)
declare void @llvm.experimental.deoptimize.isVoid(...)
declare void @llvm.memset.element.unordered.atomic.p0.i32(ptr, i8, i32, i32)
declare float @llvm.experimental.constrained.sqrt.f32(float, metadata, metadata)

define void @signature() {
  %x = call float @llvm.ctpop.f32(float 1.0)
  ret void
}

define void @other_signature() {
  call void @llvm.trap(i8 1)
  ret void
}

define void @immediate(i1 %flag) {
  %x = call i32 @llvm.ctlz.i32(i32 1, i1 %flag)
  ret void
}

define void @address() {
  store ptr @llvm.trap, ptr null
  ret void
}

define void @invoked() personality ptr null {
  invoke void @llvm.trap() to label %next unwind label %pad
pad:
  %e = landingpad i8 cleanup
  br label %next
next:
  ret void
}

define void @llvm.mine() {
  ret void
}

declare i8 @llvm.vendor.op(i8 immarg)
define void @declared_immediate(i8 %n) {
  %x = call i8 @llvm.vendor.op(i8 %n)
  ret void
}

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, i32, <2 x i1>, <2 x i8>)
define void @mask_alignment() {
  %x = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr null, i32 3, <2 x i1> undef, <2 x i8> undef)
  ret void
}

declare <2 x i8> @llvm.masked.gather.v2i8.v4p0(<4 x ptr>, <2 x i1>, <2 x i8>)
define void @gather_lanes() {
  %x = call <2 x i8> @llvm.masked.gather.v2i8.v4p0(<4 x ptr> undef, <2 x i1> undef, <2 x i8> undef)
  ret void
}

declare i1 @llvm.is.fpclass.f32(float, i32)
define void @classes() {
  %x = call i1 @llvm.is.fpclass.f32(float 1.0, i32 1024)
  ret void
}

declare i1 @llvm.scmp.i1.i8(i8, i8)
define void @three_way() {
  %x = call i1 @llvm.scmp.i1.i8(i8 1, i8 2)
  ret void
}

declare <2 x i8> @llvm.get.active.lane.mask.v2i8.i32(i32, i32)
define void @lane_mask() {
  %x = call <2 x i8> @llvm.get.active.lane.mask.v2i8.i32(i32 0, i32 1)
  ret void
}

declare i64 @llvm.ptrmask.i64.i64(i64, i64)
define void @masked_integer() {
  %x = call i64 @llvm.ptrmask.i64.i64(i64 1, i64 1)
  ret void
}

define void @odd_bytes() {
  %x = call i8 @llvm.bswap.i8(i8 1)
  ret void
}

define void @scale() {
  %x = call i8 @llvm.smul.fix.i8(i8 1, i8 1, i32 8)
  ret void
}

define void @reduction() {
  %x = call float @llvm.vector.reduce.add.v2f32(<2 x float> undef)
  ret void
}

define void @lanes() {
  %x = call <2 x i8> @llvm.lrint.v2i8.f32(float 1.0)
  ret void
}

define void @locality() {
  call void @llvm.prefetch.p0(ptr null, i32 0, i32 4, i32 1)
  ret void
}

define void @escape_twice() {
  call void (...) @llvm.localescape()
  call void (...) @llvm.localescape()
  ret void
}

define void @escape_parameter(ptr %p) {
  call void (...) @llvm.localescape(ptr %p)
  ret void
}

define void @recover() {
  %x = call ptr @llvm.localrecover(ptr null, ptr null, i32 0)
  ret void
}

define void @protector(ptr %p) {
  call void @llvm.stackprotector(ptr null, ptr %p)
  ret void
}

define void @exception_code() {
  %x = call i32 @llvm.eh.exceptioncode(token none)
  ret void
}

define void @guard() {
  call void (i1, ...) @llvm.experimental.guard(i1 true)
  ret void
}

define void @deoptimize() {
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  unreachable
}

define void @element_size() {
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 null, i8 0, i32 6, i32 3)
  ret void
}

define void @element_alignment() {
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 2 null, i8 0, i32 8, i32 4)
  ret void
}

define void @rounding() {
  %x = call float @llvm.experimental.constrained.sqrt.f32(float 1.0, metadata !"up", metadata !"fpexcept.strict") strictfp
  ret void
}

define void @exceptions() {
  %x = call float @llvm.experimental.constrained.sqrt.f32(float 1.0, metadata !"round.upward", metadata !"no") strictfp
  ret void
}
