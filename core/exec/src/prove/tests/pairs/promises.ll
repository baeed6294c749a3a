@g = global i8 0

declare void @effect()

define i8 @reads(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @reads.proved(ptr readonly captures(none) nonnull noundef dereferenceable(1) %p) memory(argmem: read) nounwind willreturn nofree {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @reads.unknown.none(ptr %p) memory(read, argmem: none) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @reads.unknown.writeonly(ptr writeonly %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @reads.unknown.unlisted(ptr %p) speculatable {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @reads.suspect.noreturn(ptr %p) noreturn {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @reads.suspect.dereferenceable(ptr dereferenceable_or_null(2) %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; What is not modelled may be dropped, but not kept.
define i8 @tagged(ptr %p) {
  %r = load i8, ptr %p, !unheard.of !{}
  ret i8 %r
}
define i8 @tagged.proved(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tagged.unknown(ptr %p) {
  %r = load i8, ptr %p, !unheard.of !{}
  ret i8 %r
}

define void @writes(ptr %p) {
  store ptr %p, ptr %p
  store i8 0, ptr @g
  ret void
}
define void @writes.unknown.readonly(ptr readonly %p) {
  store ptr %p, ptr %p
  store i8 0, ptr @g
  ret void
}
define void @writes.unknown.captures(ptr captures(none) %p) {
  store ptr %p, ptr %p
  store i8 0, ptr @g
  ret void
}
define void @writes.unknown.global(ptr %p) memory(argmem: write) {
  store ptr %p, ptr %p
  store i8 0, ptr @g
  ret void
}

define void @calls() {
  call void @effect()
  ret void
}
define void @calls.suspect.nounwind() nounwind {
  call void @effect()
  ret void
}
define void @calls.suspect.willreturn() willreturn {
  call void @effect()
  ret void
}
define void @calls.suspect.nofree() nofree {
  call void @effect()
  ret void
}
define void @calls.unknown.memory() memory(read) {
  call void @effect()
  ret void
}

define void @promised() nounwind nosync {
  call void @effect()
  ret void
}
define void @promised.proved() nounwind nosync {
  call void @effect() nounwind
  ret void
}

define i8 @restricted(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @restricted.proved(ptr noalias %p, ptr %q) {
  store i8 2, ptr %q
  store i8 1, ptr %p
  ret i8 1
}

define void @unrestricted(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
define void @unrestricted.unknown(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define i8 @second(i8 %a, i8 %b) {
  ret i8 %b
}
define i8 @second.proved(i8 %a, i8 returned %b) {
  ret i8 %b
}
define i8 @second.suspect(i8 returned %a, i8 %b) {
  ret i8 %b
}

define i64 @assumes(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8, i64 2) ]
  %i = ptrtoint ptr %p to i64
  %r = and i64 %i, 7
  ret i64 %r
}
define i64 @assumes.proved(ptr %p) {
  ret i64 2
}
define i64 @assumes.suspect.stronger(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16, i64 2) ]
  ret i64 2
}
define i64 @assumes.unknown(ptr %p) {
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr @g) ]
  ret i64 2
}

define i1 @tested(ptr %p, ptr %q) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @tested.proved(ptr captures(address_is_null) %p, ptr %q) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @moved(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i1 @moved.unknown(ptr captures(address_is_null) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i8 @sets(ptr %p) {
  %second = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %second
  store i16 1, ptr %p, align 1
  ret i8 %old
}

define i8 @sets.proved(ptr initializes((0, 1)) %p) {
  %second = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %second
  store i16 1, ptr %p, align 1
  ret i8 %old
}

define i8 @sets.suspect.read_first(ptr initializes((0, 2)) %p) {
  %second = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %second
  store i16 1, ptr %p, align 1
  ret i8 %old
}

define i8 @sets.suspect.not_written(ptr initializes((2, 3)) %p) {
  %second = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %second
  store i16 1, ptr %p, align 1
  ret i8 %old
}

declare noalias ptr @make()

define ptr @fresh(ptr %p) {
  %r = call ptr @make()
  ret ptr %r
}

define noalias ptr @fresh.proved(ptr %p) {
  %r = call ptr @make()
  ret ptr %r
}

define ptr @shared(ptr %p) {
  %r = call ptr @make()
  store ptr %r, ptr %p
  ret ptr %r
}

define noalias ptr @shared.unknown(ptr %p) {
  %r = call ptr @make()
  store ptr %r, ptr %p
  ret ptr %r
}

define void @temporary(ptr dead_on_return %p, ptr %q) {
  store i8 1, ptr %q
  store i8 2, ptr %p
  ret void
}

define void @temporary.proved(ptr dead_on_return %p, ptr %q) {
  store i8 1, ptr %q
  ret void
}

define void @temporary.suspect(ptr dead_on_return %p, ptr %q) {
  store i8 2, ptr %p
  ret void
}
