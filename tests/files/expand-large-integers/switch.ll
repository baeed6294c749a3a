; RUN: irpad opt -passes=expand-large-integers

define i32 @small_cases(ptr %p) {
  %x = load i128, ptr %p, align 8
  switch i128 %x, label %other [ i128 0, label %found
                                 i128 7, label %found ]
found:
  ret i32 1
other:
  ret i32 0
}

define i32 @large_cases(ptr %p) {
  %x = load i128, ptr %p, align 8
  switch i128 %x, label %other [ i128 0, label %found
                                 i128 -1, label %found ]
found:
  ret i32 1
other:
  ret i32 0
}
