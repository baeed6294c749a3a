; Types, globals, constants and attributes.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
module asm "first"
module asm "second"

%pair = type { i8, %inner }
%inner = type <{ [2 x half], <2 x ptr> }>
%0 = type opaque
$group = comdat largest

@flags = hidden thread_local(initialexec) unnamed_addr externally_initialized global i32 -7, section "s", partition "p", code_model "large", no_sanitize_hwaddress, comdat($group), align 16 #0
@0 = private addrspace(3) constant [3 x i8] c"a\FF\00"
@unknown = extern_weak dllimport global %0
@numbers = global { i128, i64, bfloat, x86_fp80, fp128, ppc_fp128 } { i128 -18446744073709551617, i64 -9223372036854775808, bfloat 0xR3F80, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000003C90000000000000 }
@nested = weak_odr global %pair { i8 undef, %inner <{ [2 x half] [half 1.0, half -2.0], <2 x ptr> <ptr @flags, ptr poison> }> }
@bytes = common global <4 x i8> zeroinitializer
@inside = global ptr getelementptr inbounds nuw inrange(-8, 16) (i8, ptr @numbers, i64 8)
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr dso_local_equivalent @f to i64), i64 ptrtoaddr (ptr no_cfi @f to i64)) to i32)
@signed = global [2 x ptr] [ptr ptrauth (ptr @f, i32 1), ptr ptrauth (ptr @f, i32 1, i64 2, ptr @signed)]
@labels = global [2 x ptr] [ptr blockaddress(@f, %second), ptr blockaddress(@f, %first)]
@alias = protected thread_local local_unnamed_addr alias i32, ptr @flags, partition "p"
@chosen = internal ifunc void (), ptr @resolver

declare ptr @resolver_of(target("spirv.Image", void, 1, 0), <vscale x 2 x i8>, ...)
declare noalias nonnull dereferenceable(8) ptr @allocate(i64 allocalign, i64) allocsize(0, 1) allockind("alloc,zeroed") "alloc-family"="mine"
declare riscv_vls_cc(256) nofpclass(nan pinf) float @g(ptr byval(%pair) align 8, i8 signext range(i8 -1, 4))
declare cc77 void @h() memory(read, argmem: none)

define ptr @resolver() prefix i32 1 prologue i8 2 {
  ret ptr @h
}

define internal fastcc void @f(ptr captures(address, ret: address, provenance) initializes((1, 3), (8, 9)) %p, i128 range(i128 1, -5) %x) memory(argmem: write, errnomem: write, target_mem1: read) vscale_range(1, 4) uwtable(sync) alignstack(8) section "t" align 32 gc "shadow-stack" {
  indirectbr ptr %p, [label %first, label %second]
first:
  ret void
second:
  unreachable
}

attributes #0 = { "key"="value" "flag" }
