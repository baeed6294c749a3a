; RUN: irpad check %s %s
; The second file of callees.ll.

@counter = global i8 0

define i32 @double(i32 noundef %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define i32 @depth1(i32 noundef %x) {
  %y = call i32 @double(i32 %x)
  ret i32 %y
}

define i32 @depth2(i32 noundef %x) {
  %y = call i32 @depth1(i32 %x)
  ret i32 %y
}

define i32 @depth3(i32 noundef %x) {
  %y = call i32 @depth2(i32 %x)
  ret i32 %y
}

define i32 @depth4(i32 noundef %x) {
  %y = call i32 @depth3(i32 %x)
  ret i32 %y
}

define i32 @depth5(i32 noundef %x) {
  %y = call i32 @depth4(i32 %x)
  ret i32 %y
}

define void @bump(ptr noalias noundef %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}

define void @bumps(ptr noundef %p) {
  call void @bump(ptr %p)
  ret void
}

define void @reads_more(i32 noundef %x) {
  %square = mul i32 %x, %x
  %is_rare = icmp eq i32 %square, 1522756
  br i1 %is_rare, label %rare, label %done
rare:
  %unused = load i8, ptr @counter
  br label %done
done:
  ret void
}

define void @touches_nothing(i32 noundef %x) memory(none) {
  call void @reads_more(i32 %x)
  ret void
}

define i32 @wrong(i32 noundef %x) {
  %square = mul i32 %x, %x
  %is_rare = icmp eq i32 %square, 1522756
  %y = zext i1 %is_rare to i32
  ret i32 %y
}

define i32 @calls_wrong(i32 noundef %x) {
  %y = call i32 @wrong(i32 %x)
  ret i32 %y
}

define i32 @ping(i32 noundef %x) {
  %y = call i32 @pong(i32 %x)
  %z = shl i32 %y, 1
  ret i32 %z
}

define i32 @pong(i32 noundef %x) {
  %is_last = icmp eq i32 %x, 0
  br i1 %is_last, label %done, label %again
again:
  %less = lshr i32 %x, 1
  %y = call i32 @ping(i32 %less)
  ret i32 %y
done:
  ret i32 1
}
