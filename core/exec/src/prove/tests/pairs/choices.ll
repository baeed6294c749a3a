define i8 @any(i8 %x) {
  ret i8 undef
}
define i8 @any.proved.value(i8 %x) {
  ret i8 7
}
define i8 @any.proved.undef(i8 %x) {
  %r = mul i8 undef, 3
  ret i8 %r
}
define i8 @any.suspect.poison(i8 %x) {
  ret i8 poison
}
define i8 @any.suspect.argument(i8 %x) {
  ret i8 %x
}

define i8 @frozen(i8 %x) {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @frozen.proved.constant(i8 %x) {
  ret i8 42
}
define i8 @frozen.proved.computed(i8 %x) {
  %f = freeze i8 %x
  %r = mul i8 %f, 5
  ret i8 %r
}
define i8 @frozen.suspect.undef(i8 %x) {
  ret i8 undef
}

define i8 @once(i8 %x) {
  %f = freeze i8 %x
  %r = sub i8 %f, %f
  ret i8 %r
}
define i8 @once.proved(i8 %x) {
  ret i8 0
}
define i8 @once.suspect.twice(i8 %x) {
  %f = freeze i8 %x
  %g = freeze i8 %x
  %r = sub i8 %f, %g
  ret i8 %r
}

; Each use of what was computed from undef may see another value.
define i8 @once.suspect.two_uses(i8 %x) {
  %u = mul i8 undef, 3
  %r = sub i8 %u, %u
  ret i8 %r
}

define i8 @even() {
  %r = shl i8 undef, 1
  ret i8 %r
}
define i8 @even.proved() {
  %r = and i8 undef, 6
  ret i8 %r
}
define i8 @even.suspect() {
  %r = add i8 undef, undef
  ret i8 %r
}

define i8 @bit_field(i8 noundef %x) {
  %r = and i8 %x, 15
  ret i8 %r
}
define i8 @bit_field.proved(i8 noundef %x) {
  %p = alloca i8
  %old = load i8, ptr %p
  %kept = and i8 %old, -16
  %low = and i8 %x, 15
  %new = or i8 %kept, %low
  %r = and i8 %new, 15
  ret i8 %r
}
define i8 @bit_field.suspect(i8 noundef %x) {
  %p = alloca i8
  %old = load i8, ptr %p
  %new = or i8 %old, %x
  %r = and i8 %new, 15
  ret i8 %r
}

define void @branches() {
  %c = icmp ult i8 undef, 9
  br i1 %c, label %end, label %end
end:
  ret void
}
define void @branches.proved() {
  unreachable
}

define void @decided() {
  %u = or i8 undef, 16
  %c = icmp ult i8 %u, 9
  br i1 %c, label %end, label %end
end:
  ret void
}
define void @decided.suspect() {
  unreachable
}

; One choice has to do for all of memory, though each byte alone could be matched.
define void @same_twice(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %f = freeze i1 poison
  %x = zext i1 %f to i8
  store i8 %x, ptr %p
  store i8 %x, ptr %q
  ret void
}
define void @same_twice.proved(ptr %p) {
  store i16 257, ptr %p, align 1
  ret void
}
define void @same_twice.unknown(ptr %p) {
  store i16 256, ptr %p, align 1
  ret void
}
