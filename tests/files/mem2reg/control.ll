; RUN: irpad opt -passes=mem2reg

; The phi with undef stays, since %x may be poison and undef may not become so.
define i32 @set_on_one_path(i1 %c, i32 %x) {
entry:
  %maybe_poison = alloca i32
  %literal = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %maybe_poison
  store i32 7, ptr %literal
  br label %join
join:
  %a = load i32, ptr %maybe_poison
  %b = load i32, ptr %literal
  %r = xor i32 %a, %b
  ret i32 %r
}

define i32 @two_edges_and_a_dead_block(i32 %n) {
entry:
  %v = alloca i32
  store i32 1, ptr %v
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  store i32 2, ptr %v
  br label %join
dead:
  %lost = load i32, ptr %v
  store i32 %lost, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  ret i32 %r
}

define i32 @irreducible(i1 %c, i32 %n) {
entry:
  %v = alloca i32
  store i32 0, ptr %v
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %v
  %b = add i32 %a, 1
  store i32 %b, ptr %v
  br label %right
right:
  %r = load i32, ptr %v
  %done = icmp uge i32 %r, 3
  br i1 %done, label %exit, label %left
exit:
  ret i32 %r
}

define i32 @freed_by_promotion(i32 %x) {
  %v = alloca i32
  %p = alloca ptr
  store ptr %v, ptr %p
  %q = load ptr, ptr %p
  store i32 %x, ptr %q
  %r = load i32, ptr %v
  ret i32 %r
}

define i32 @left_alone(i32 %x) {
  %volatile = alloca i32
  %punned = alloca i32
  %escapes = alloca i32
  store volatile i32 %x, ptr %volatile
  store float 1.0, ptr %punned
  call void @use(ptr %escapes)
  %r = load i32, ptr %punned
  ret i32 %r
}

declare void @use(ptr)
