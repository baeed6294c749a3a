; RUN: irpad opt -passes=ipsccp
; Every call passes 3 for %shift, and nothing sets @verbose. The result of
; @scale is below 32, which decides the comparison in its caller.

@verbose = internal global i1 false

define internal i8 @scale(i8 %x, i8 %shift) {
  %is_verbose = load i1, ptr @verbose
  %scaled = lshr i8 %x, %shift
  %result = select i1 %is_verbose, i8 -1, i8 %scaled
  ret i8 %result
}

define i1 @fits(i8 %x) {
  %scaled = call i8 @scale(i8 %x, i8 3)
  %fits = icmp ult i8 %scaled, 32
  ret i1 %fits
}
