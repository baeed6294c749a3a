; RUN: irpad opt -passes=gvn

@count = global i32 0

define i32 @counter_in_memory() {
entry:
  store i32 0, ptr @count
  br label %loop
loop:
  %i = load i32, ptr @count
  %next = add i32 %i, 1
  store i32 %next, ptr @count
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %out
out:
  %last = load i32, ptr @count
  ret i32 %last
}

define i8 @address_through_a_phi(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %p1
  br label %join
right:
  %q1 = getelementptr i8, ptr %q, i64 1
  store i8 2, ptr %q1
  br label %join
join:
  %base = phi ptr [ %p, %left ], [ %q, %right ]
  %address = getelementptr i8, ptr %base, i64 1
  %v = load i8, ptr %address
  ret i8 %v
}

; The store is to the element that this iteration read, not to the next one's.
define i8 @other_iteration(ptr %p) {
entry:
  store i8 5, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %element
  store i8 5, ptr %element
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %out
out:
  ret i8 %v
}

define i8 @known_on_one_path(i1 %c, ptr %p) {
entry:
  br i1 %c, label %set, label %join
set:
  store i8 1, ptr %p
  br label %join
join:
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @what_stands_between(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %aliased = load i8, ptr %p
  %volatile = load volatile i8, ptr %p
  fence acquire
  %fenced = load i8, ptr %p
  %a = add i8 %aliased, %volatile
  %b = add i8 %a, %fenced
  ret i8 %b
}

define i8 @first_load_loses_its_range(ptr %p) {
  %a = load i8, ptr %p, !range !0
  %b = load i8, ptr %p
  %frozen = freeze i8 %a
  store i8 %frozen, ptr @count
  ret i8 %b
}

; %b may be poison as %a is, but %c may not.
define i8 @third_load_has_no_range(ptr %p) {
  %a = load i8, ptr %p, !range !0
  %b = load i8, ptr %p, !range !0
  %c = load i8, ptr %p
  %ab = and i8 %a, %b
  %frozen = freeze i8 %ab
  store i8 %frozen, ptr @count
  ret i8 %c
}

!0 = !{i8 0, i8 2}
