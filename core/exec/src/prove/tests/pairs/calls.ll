declare void @effect(i8)
declare void @other(i8)
declare void @takes(ptr)
declare i8 @gives()
declare void @harmless() nounwind willreturn nofree
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @looks() memory(read) nounwind willreturn
declare void @fills(ptr) memory(argmem: write) nounwind willreturn

define void @events(i8 %x) {
  call void @effect(i8 %x)
  call void @other(i8 poison)
  ret void
}
define void @events.proved(i8 %x) {
  call void @effect(i8 %x)
  call void @other(i8 1)
  ret void
}
define void @events.suspect.argument(i8 %x) {
  call void @effect(i8 0)
  call void @other(i8 1)
  ret void
}
define void @events.suspect.dropped(i8 %x) {
  call void @effect(i8 %x)
  ret void
}
define void @events.suspect.order(i8 %x) {
  call void @other(i8 1)
  call void @effect(i8 %x)
  ret void
}
define void @events.suspect.callee(i8 %x) {
  call void @effect(i8 %x)
  call void @effect(i8 1)
  ret void
}
define void @events.suspect.promise(i8 %x) {
  call void @effect(i8 %x) nosync
  call void @other(i8 1)
  ret void
}
define void @events.suspect.noreturn(i8 %x) {
  call void @effect(i8 %x)
  call void @other(i8 1) noreturn
  ret void
}

define i8 @results() {
  %a = call i8 @gives()
  %b = call i8 @gives()
  ret i8 %b
}
define i8 @results.suspect() {
  %a = call i8 @gives()
  %b = call i8 @gives()
  ret i8 %a
}

define void @sinks(i1 %c) {
  br i1 %c, label %one, label %two
one:
  call void @effect(i8 1)
  ret void
two:
  call void @effect(i8 2)
  ret void
}
define void @sinks.proved(i1 %c) {
  %x = select i1 %c, i8 1, i8 2
  call void @effect(i8 %x)
  ret void
}

; The call may never return, so what is undefined after it excuses nothing before it.
define void @exits() {
  call void @effect(i8 0)
  unreachable
}
define void @exits.suspect() {
  unreachable
}

define void @returns() {
  call void @harmless()
  unreachable
}
define void @returns.proved() {
  unreachable
}

define i8 @clobbers(ptr %p) {
  store i8 1, ptr %p
  call void @harmless()
  %r = load i8, ptr %p
  store i8 2, ptr %p
  ret i8 %r
}
define i8 @clobbers.suspect.forwarded(ptr %p) {
  store i8 1, ptr %p
  call void @harmless()
  store i8 2, ptr %p
  ret i8 1
}
define i8 @clobbers.suspect.unseen(ptr %p) {
  call void @harmless()
  %r = load i8, ptr %p
  store i8 2, ptr %p
  ret i8 %r
}

define void @frees(ptr %p) {
  %v = load i8, ptr %p
  call void @effect(i8 0)
  ret void
}
define void @frees.suspect(ptr %p) {
  call void @effect(i8 0)
  %v = load i8, ptr %p
  ret void
}

define void @keeps(ptr %p) {
  %v = load i8, ptr %p
  call void @harmless()
  ret void
}
define void @keeps.proved(ptr %p) {
  call void @harmless()
  %v = load i8, ptr %p
  ret void
}

define i8 @escapes() {
  %hidden = alloca i8
  %shown = alloca i8
  store i8 1, ptr %hidden
  store i8 2, ptr %shown
  call void @takes(ptr %shown)
  %a = load i8, ptr %hidden
  %b = load i8, ptr %shown
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @escapes.proved() {
  %p = alloca i8, align 4
  store i8 2, ptr %p
  call void @takes(ptr %p)
  %b = load i8, ptr %p
  %r = add i8 %b, 1
  ret i8 %r
}
define i8 @escapes.suspect.written() {
  %p = alloca i8
  store i8 2, ptr %p
  call void @takes(ptr %p)
  ret i8 3
}
define i8 @escapes.suspect.read() {
  %p = alloca i8
  call void @takes(ptr %p)
  %b = load i8, ptr %p
  %r = add i8 %b, 1
  ret i8 %r
}
define i8 @escapes.suspect.tail() {
  %p = alloca i8
  store i8 2, ptr %p
  tail call void @takes(ptr %p)
  %b = load i8, ptr %p
  %r = add i8 %b, 1
  ret i8 %r
}

define void @lends() {
  %p = alloca i32, align 4
  call void @takes(ptr %p)
  ret void
}
define void @lends.suspect.smaller() {
  %p = alloca i16, align 4
  call void @takes(ptr %p)
  ret void
}
define void @lends.suspect.less_aligned() {
  %p = alloca i32, align 2
  call void @takes(ptr %p)
  ret void
}
define void @lends.suspect.dead() {
  %p = alloca i32, align 4
  call void @takes(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %p)
  ret void
}

define i8 @merges(i8 %x) {
  %unused = call i8 @pure(i8 0)
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @merges.proved(i8 %x) {
  ret i8 0
}
define i8 @merges.suspect.added(i8 %x) {
  %unused = call i8 @pure(i8 1)
  ret i8 0
}

define i8 @rereads(ptr %p) {
  %a = call i8 @looks()
  store i8 0, ptr %p
  %b = call i8 @looks()
  %c = call i8 @looks()
  ret i8 %c
}
define i8 @rereads.proved(ptr %p) {
  store i8 0, ptr %p
  %b = call i8 @looks()
  ret i8 %b
}
define i8 @rereads.suspect(ptr %p) {
  %a = call i8 @looks()
  store i8 0, ptr %p
  ret i8 %a
}

define i8 @only_arguments(ptr %p) {
  %local = alloca i8
  store i8 1, ptr %p
  call void @fills(ptr %local)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @only_arguments.proved(ptr %p) {
  %local = alloca i8
  store i8 1, ptr %p
  call void @fills(ptr %local)
  ret i8 1
}

define void @indirect(ptr %f, ptr %g) {
  call void %f()
  ret void
}
define void @indirect.suspect.callee(ptr %f, ptr %g) {
  call void %g()
  ret void
}
define void @indirect.suspect.convention(ptr %f, ptr %g) {
  call fastcc void %f()
  ret void
}

define i8 @bump(ptr byval(i8) %p) {
  %old = load i8, ptr %p
  %new = add i8 %old, 1
  store i8 %new, ptr %p
  ret i8 %new
}

define i8 @inlines(ptr %p) {
  %r = call i8 @bump(ptr byval(i8) %p)
  ret i8 %r
}
define i8 @inlines.proved(ptr %p) {
  %old = load i8, ptr %p
  %r = add i8 %old, 1
  ret i8 %r
}
define i8 @inlines.suspect.no_copy(ptr %p) {
  %old = load i8, ptr %p
  %r = add i8 %old, 1
  store i8 %r, ptr %p
  ret i8 %r
}

define weak i8 @one() {
  ret i8 1
}

define i8 @replaceable() {
  %r = call i8 @one()
  ret i8 %r
}
define i8 @replaceable.suspect() {
  ret i8 1
}

define void @recurs() {
  call void @recurs()
  ret void
}
define void @recurs.suspect() {
  ret void
}

declare i32 @memcmp(ptr, ptr, i64)
declare void @takes_a_copy(ptr byval(i16))
declare float @llvm.experimental.constrained.fsub.f32(float, float, metadata, metadata)

define i1 @orders(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %r = icmp slt i32 %order, 0
  ret i1 %r
}
define i1 @orders.proved(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp ult i8 %a, %b
  ret i1 %r
}
define i1 @orders.suspect(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp slt i8 %a, %b
  ret i1 %r
}

define void @copies_twice(ptr %p) {
  %copy = alloca i16
  %v = load <2 x i8>, ptr %p
  store <2 x i8> %v, ptr %copy
  call void @takes_a_copy(ptr byval(i16) %copy)
  ret void
}
define void @copies_twice.proved(ptr %p) {
  call void @takes_a_copy(ptr byval(i16) %p)
  ret void
}
define void @copies_twice.suspect(ptr %p) {
  %copy = alloca i16
  store i16 0, ptr %copy
  call void @takes_a_copy(ptr byval(i16) %copy)
  ret void
}

define float @rounds_down(float %a) {
  %r = call float @llvm.experimental.constrained.fsub.f32(float %a, float 0.0, metadata !"round.downward", metadata !"fpexcept.strict")
  ret float %r
}
define float @rounds_down.unknown(float %a) {
  ret float %a
}
