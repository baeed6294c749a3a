; RUN: irpad opt -disable-output
; Places, types and conflicts.

%Opaque = type opaque

declare void @place(ptr noinline)
declare nocapture ptr @result_place()
declare void @extended_pointer(ptr zeroext)
declare void @integer_alias(i64 noalias)
declare void @integer_class(i32 nofpclass(nan))
declare noundef void @nothing()
declare void @range_width(i8 range(i32 0, 4))
declare void @unsized(ptr byval(%Opaque))
declare void @both_extensions(i8 zeroext signext)
declare void @two_ways(ptr byval(i8) inreg)
declare void @two_nests(ptr nest, ptr nest)
declare void @late_sret(i8, i8, ptr sret(i8))
declare i8 @sret_and_result(ptr sret(i8))
declare void @early_inalloca(ptr inalloca(i8), i8)
declare i8 @returned_type(i32 returned)
declare void @inlining() noinline alwaysinline
declare void @lonely_optnone() optnone
declare void @small_optnone() noinline optnone minsize
declare void @builtin() builtin
declare void @table() jumptable
declare ptr @size_parameter(ptr) allocsize(0)
declare ptr @size_twice(i64) allocsize(0, 0)
declare void @scale_zero() vscale_range(0, 1)
declare void @scale_backwards() vscale_range(4, 2)
declare void @frame() "frame-pointer"="some"
declare void @patch() "patchable-function-entry"="many"
declare void @switches() "no-jump-tables"="yes"
