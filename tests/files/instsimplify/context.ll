; RUN: irpad opt -passes=instsimplify
; What assumptions, branches and choices decide, and what they do not.

declare void @may_exit()

define i1 @assumed(i32 %x) {
  %small = icmp ult i32 %x, 10
  call void @llvm.assume(i1 %small)
  %r = icmp ult i32 %x, 20
  ret i1 %r
}

define i1 @assumed_too_late(i32 %x) {
  %r = icmp ult i32 %x, 20
  call void @may_exit()
  %small = icmp ult i32 %x, 10
  call void @llvm.assume(i1 %small)
  ret i1 %r
}

define i1 @loaded_from(ptr %p) {
  store i8 0, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @null_is_valid(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i32 @branched_on(i32 %x, i32 %y) {
entry:
  %big = icmp sgt i32 %x, 100
  br i1 %big, label %then, label %else

then:
  %positive = icmp sgt i32 %x, 0
  %r = select i1 %positive, i32 %x, i32 %y
  ret i32 %r

else:
  %open = icmp sgt i32 %x, 0
  %s = select i1 %open, i32 %x, i32 %y
  ret i32 %s
}

define i1 @either_way(i1 %c) {
  %x = select i1 %c, i32 3, i32 9
  %r = icmp eq i32 %x, 3
  ret i1 %r
}

define i32 @same_if_equal(i32 %x, i32 %y) {
  %zero = icmp eq i32 %y, 0
  %sum = add i32 %x, %y
  %r = select i1 %zero, i32 %x, i32 %sum
  ret i32 %r
}

define i32 @product_may_be_poison(i32 %x, i32 %y) {
  %zero = icmp eq i32 %y, 0
  %product = mul i32 %x, %y
  %r = select i1 %zero, i32 0, i32 %product
  ret i32 %r
}

define { i32, i8 } @put_together_again({ i32, i8 } %pair) {
  %a = extractvalue { i32, i8 } %pair, 0
  %b = extractvalue { i32, i8 } %pair, 1
  %half = insertvalue { i32, i8 } poison, i32 %a, 0
  %whole = insertvalue { i32, i8 } %half, i8 %b, 1
  ret { i32, i8 } %whole
}
