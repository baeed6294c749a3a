; RUN: irpad opt -passes=sroa

define i32 @select(i1 %c, i32 %x, i32 %y) {
  %a = alloca [2 x i32]
  %second = getelementptr i32, ptr %a, i32 1
  store i32 %x, ptr %a
  store i32 %y, ptr %second
  %p = select i1 %c, ptr %a, ptr %second
  %r = load i32, ptr %p
  ret i32 %r
}

; %other is loaded only on the path that loaded it before.
define i32 @phi(i1 %c, i32 %x, ptr %other) {
entry:
  %a = alloca i32
  store i32 %x, ptr %a
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %then ]
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @store_after_the_phi(i1 %c, i32 %x, i32 %y) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %b, %then ]
  store i32 %y, ptr %b
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @unknown_arm_is_left(i1 %c, i32 %x, ptr %other) {
  %a = alloca i32
  store i32 %x, ptr %a
  %p = select i1 %c, ptr %a, ptr %other
  %r = load i32, ptr %p
  ret i32 %r
}

; The select shows its loads only once %pointer is promoted.
define i32 @select_kept_in_a_variable(i1 %c, i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  %pointer = alloca ptr addrspace(4)
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %chosen = select i1 %c, ptr %a, ptr %b
  %generic = addrspacecast ptr %chosen to ptr addrspace(4)
  store ptr addrspace(4) %generic, ptr %pointer
  %p = load ptr addrspace(4), ptr %pointer
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}
