; RUN: irpad opt -passes=early-cse
; RUN: irpad opt -passes='early-cse<memssa;remarks>'

declare i32 @read(ptr) memory(argmem: read) nounwind willreturn
declare i32 @may_throw() memory(none)

define i32 @past_other_type(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store float 0.0, ptr %q, !tbaa !4
  %b = load i32, ptr %p, !tbaa !3
  store i32 %b, ptr %p, !tbaa !3
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @calls(ptr noalias %p, ptr noalias %q) {
  %a = call i32 @read(ptr %p)
  store i32 %a, ptr %q
  %b = call i32 @read(ptr %p)
  store i32 %b, ptr %p
  %kept = call i32 @read(ptr %p)
  ret i32 %kept
}

define i32 @store_seen_by_handler(ptr %p) {
  store i32 1, ptr %p
  %x = call i32 @may_throw()
  store i32 2, ptr %p
  %kept = load volatile i32, ptr %p
  ret i32 %kept
}

define i32 @written_in_loop(ptr %p, i32 %n) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %kept = load i32, ptr %p
  %next = add i32 %kept, %first
  store i32 %next, ptr %p
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %next
}

define i1 @decided(i32 %x, i1 %other) {
entry:
  %small = icmp ult i32 %x, 8
  %both = and i1 %small, %other
  br i1 %both, label %yes, label %no
yes:
  %known = icmp ugt i32 8, %x
  ret i1 %known
no:
  %unknown = icmp ult i32 %x, 8
  ret i1 %unknown
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
