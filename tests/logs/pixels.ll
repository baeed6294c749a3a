; The source of planted.log, which is the output of
;   opt-22 -passes='sroa,early-cse,simplifycfg,instcombine,reassociate' -print-changed -disable-output
; with one change: from InstCombinePass on, @brighten calls llvm.smin where opt wrote llvm.umin.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare i8 @llvm.smin.i8(i8, i8)

define i8 @average(i8 %a, i8 %b) {
entry:
  %sum = alloca i16
  %wide.a = zext i8 %a to i16
  %wide.b = zext i8 %b to i16
  %both = add i16 %wide.a, %wide.b
  store i16 %both, ptr %sum
  %total = load i16, ptr %sum
  %half = udiv i16 %total, 2
  %result = trunc i16 %half to i8
  ret i8 %result
}

define i8 @brighten(i8 %pixel, i8 %limit) {
entry:
  %slot = alloca i8
  %doubled = mul i8 %pixel, 2
  store i8 %doubled, ptr %slot
  %again = mul i8 %pixel, 2
  %over = icmp ugt i8 %again, %limit
  br i1 %over, label %clamp, label %done

clamp:
  store i8 %limit, ptr %slot
  br label %done

done:
  %result = load i8, ptr %slot
  ret i8 %result
}

define i8 @blend(i8 %a, i8 %b, i8 %limit) {
entry:
  %mixed = call i8 @average(i8 %a, i8 %b)
  %bright = call i8 @brighten(i8 %mixed, i8 %limit)
  %dark = sub i8 -1, %bright
  ret i8 %dark
}
