; RUN: irpad opt -passes=gvn
; RUN: irpad opt -passes='gvn<no-pre;no-load-pre;basic-aa>'

declare void @unknown()
declare void @keep(ptr)

define i8 @critical_edge(i1 %c, i8 %x, ptr %p) {
entry:
  br i1 %c, label %side, label %join
side:
  %early = add nsw i8 %x, 1
  store i8 %early, ptr %p
  br label %join
join:
  %late = add i8 %x, 1
  %loaded = load i8, ptr %p
  %result = xor i8 %late, %loaded
  ret i8 %result
}

define i8 @division_may_not_run(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  %early = udiv i8 %x, %y
  br label %join
join:
  %merged = phi i8 [ %early, %side ], [ 0, %entry ]
  call void @unknown()
  %kept = udiv i8 %x, %y
  %result = xor i8 %merged, %kept
  ret i8 %result
}

define i8 @escapes_later(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  call void @unknown()
  %known = load i8, ptr %slot
  call void @keep(ptr %slot)
  store i8 %known, ptr %slot
  call void @unknown()
  %kept = load i8, ptr %slot
  ret i8 %kept
}

define i8 @escapes_for_reading(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  call void @keep(ptr readonly captures(address, read_provenance) %slot)
  call void @unknown()
  %known = load i8, ptr %slot
  ret i8 %known
}

define i8 @scopes(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i8 1, ptr %p, !alias.scope !0
  store i8 2, ptr %q, !noalias !0
  %known = load i8, ptr %p, !alias.scope !0
  ret i8 %known
}

define i8 @scope_of_each_iteration(ptr %p, ptr %q, i8 %n) {
entry:
  store i8 1, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %to = phi ptr [ %q, %entry ], [ %p, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %kept = load i8, ptr %p, !alias.scope !0
  store i8 %i, ptr %to, !noalias !0
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %kept
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
