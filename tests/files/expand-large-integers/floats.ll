; RUN: irpad opt -passes=expand-large-integers

define half @to_half(ptr %p) {
  %a = load i128, ptr %p, align 8
  %f = uitofp i128 %a to half
  ret half %f
}

define double @from_one_chunk(i64 %a) {
  %wide = sext i64 %a to i128
  %f = sitofp i128 %wide to double
  ret double %f
}

define void @from_float(ptr %p, float %f) {
  %r = fptoui float %f to i128
  store i128 %r, ptr %p, align 8
  ret void
}
