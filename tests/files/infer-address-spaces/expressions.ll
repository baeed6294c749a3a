; RUN: irpad opt -passes='infer-address-spaces<flat=0;remarks>'
@shared = addrspace(3) global [4 x i32] zeroinitializer
declare void @use(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @round_a_loop(ptr addrspace(1) %start, ptr addrspace(1) %stop) {
entry:
  %first = addrspacecast ptr addrspace(1) %start to ptr
  %last = addrspacecast ptr addrspace(1) %stop to ptr
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %more = icmp ne ptr %next, %last
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @constant_and_intrinsic(i64 %i) {
  %p = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i64 %i
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  call void @use(ptr %p)
  %v = load i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  ret i32 %v
}

define void @volatile_and_stored_pointers_stay(ptr addrspace(1) %p, ptr %slot) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  store volatile i32 0, ptr %flat
  store ptr %flat, ptr %slot
  ret void
}
