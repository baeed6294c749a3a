; RUN: irpad opt -passes=expand-large-integers
target datalayout = "e-i64:64"

declare noundef range(i96 0, 10) i96 @external(i96 signext, ptr byval(i128), ptr)
declare i32 @personality(...)

define spir_kernel void @kernel(i32 %first, i128 %second, ptr addrspace(1) %third) {
  store i128 %second, ptr addrspace(1) %third, align 8
  ret void
}

define i96 @tail(i96 %x) {
  %r = musttail call i96 @tail(i96 %x)
  ret i96 %r
}

define i128 @indirect(ptr %f, i128 %x) {
  %r = call i128 %f(i128 %x, <2 x i128> <i128 1, i128 -1>), !range !0
  ret i128 %r
}

define void @invoked(ptr %p, i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %call, label %join
call:
  %x = invoke i96 @external(i96 signext -1, ptr byval(i128) %p, ptr null) to label %join unwind label %pad
join:
  %r = phi i96 [ 0, %entry ], [ %x, %call ]
  store i96 %r, ptr %p, align 8
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

!0 = !{i128 0, i128 100}
