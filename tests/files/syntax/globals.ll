; RUN: irpad opt
source_filename = "caf\C3\A9.c"
target datalayout = "e-i64:64-A5"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop\0Anop"

%list = type { ptr, %payload }
%payload = type <{ i8, [2 x half] }>
%0 = type opaque
%word = type i64
$group = comdat any
$own = comdat largest

@0 = private unnamed_addr constant [4 x i8] c"a\22\\\00", align 1
@bytes = constant [2 x i8] [i8 104, i8 105]
@zeros = global { i32, ptr } { i32 0, ptr null }
@"odd name" = internal thread_local(initialexec) addrspace(1) global %word 1, section "s", comdat($group), align 8, !kind !7
@own = weak_odr hidden global %list { ptr @own, %payload <{ i8 -1, [2 x half] [half 1.0, half 0xH7E00] }> }, comdat
@imported = external dllimport externally_initialized global %0 #0
@floats = global { bfloat, x86_fp80, fp128, ppc_fp128, double } { bfloat 0xR3F80, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000, double 0.1 }
@wide = global i200 -803469022129495137770981046170581301261101496891396417650688
@expression = global i64 sub (i64 ptrtoint (ptr getelementptr inbounds inrange(-1, 1) (i8, ptr @bytes, i64 1) to i64), i64 1), no_sanitize_address
@references = global [3 x ptr] [ptr dso_local_equivalent @resolver, ptr no_cfi @resolver, ptr ptrauth (ptr @resolver, i32 0)]
@alias = alias i8, getelementptr (i8, ptr @bytes, i64 1)
@ifunc = ifunc void (), ptr @resolver

declare !kind !7 extern_weak cc 1000 range(i8 0, 4) i8 @declared(ptr captures(address, ret: address, provenance) initializes((0, 4), (8, 12)), float nofpclass(nan ninf), target("spirv.Image", void, 1, 0), <vscale x 2 x i1>, ...) #0

define dso_local fastcc noundef ptr @resolver() local_unnamed_addr #1 section "text" comdat($group) align 16 gc "shadow-stack" prefix i32 1 prologue i8 -112 !kind !7 {
  ret ptr null
  uselistorder ptr @resolver, { 1, 0, 2, 3 }
}

attributes #0 = { "key"="value" "flag" }
attributes #1 = { memory(read,argmem:readwrite) uwtable(sync) alignstack=8 vscale_range(1, 2) }

!named = !{!7, !9}
!7 = distinct !{!7, null, !"text\0A", !{i1 true}, ptr @own}
!8 = !{!"nothing refers to this"}
!9 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!7, !"x"})

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
