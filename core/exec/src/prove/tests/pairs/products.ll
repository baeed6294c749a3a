; Products and quotients that are too wide for their circuits.

define i64 @by_a_power(i64 %a, i64 %b) {
  %p = shl i64 1, %b
  %r = urem i64 %a, %p
  ret i64 %r
}
define i64 @by_a_power.proved(i64 %a, i64 %b) {
  %p = shl i64 1, %b
  %m = add i64 %p, -1
  %r = and i64 %a, %m
  ret i64 %r
}
define i64 @by_a_power.suspect(i64 %a, i64 %b) {
  %p = shl i64 1, %b
  %r = and i64 %a, %p
  ret i64 %r
}

define i64 @by_any(i64 %a, i64 %b) {
  %r = urem i64 %a, %b
  ret i64 %r
}
define i64 @by_any.proved(i64 %a, i64 %b) {
  %q = udiv i64 %a, %b
  %m = mul i64 %q, %b
  %r = sub i64 %a, %m
  ret i64 %r
}
define i64 @by_any.suspect.mask(i64 %a, i64 %b) {
  %m = add i64 %b, -1
  %r = and i64 %a, %m
  ret i64 %r
}
define i64 @by_any.suspect.signed(i64 %a, i64 %b) {
  %r = srem i64 %a, %b
  ret i64 %r
}

define i32 @signed_rest(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  %m = mul i32 %q, %b
  %r = sub i32 %a, %m
  ret i32 %r
}
define i32 @signed_rest.proved(i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  ret i32 %r
}
define i32 @signed_rest.suspect(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  ret i32 %r
}

define i64 @shifts(i64 %a, i64 %b) {
  %p = shl i64 1, %b
  %r = udiv i64 %a, %p
  ret i64 %r
}
define i64 @shifts.proved(i64 %a, i64 %b) {
  %r = lshr i64 %a, %b
  ret i64 %r
}
define i64 @shifts.suspect(i64 %a, i64 %b) {
  %r = ashr i64 %a, %b
  ret i64 %r
}

define i64 @scales(i64 %a, i64 %b) {
  %p = shl i64 1, %b
  %r = mul i64 %a, %p
  ret i64 %r
}
define i64 @scales.proved(i64 %a, i64 %b) {
  %r = shl i64 %a, %b
  ret i64 %r
}
define i64 @scales.suspect(i64 %a, i64 %b) {
  %r = shl nuw i64 %a, %b
  ret i64 %r
}

define i64 @distributes(i64 %a, i64 %b, i64 %c) {
  %x = mul i64 %a, %c
  %y = mul i64 %c, %b
  %r = add i64 %x, %y
  ret i64 %r
}
define i64 @distributes.proved(i64 %a, i64 %b, i64 %c) {
  %s = add i64 %a, %b
  %r = mul i64 %s, %c
  ret i64 %r
}
define i64 @distributes.suspect(i64 %a, i64 %b, i64 %c) {
  %s = or i64 %a, %b
  %r = mul i64 %s, %c
  ret i64 %r
}

define i64 @regroups(i64 %a, i64 %b, i64 %c) {
  %x = mul i64 %a, %b
  %r = mul i64 %x, %c
  ret i64 %r
}
define i64 @regroups.proved(i64 %a, i64 %b, i64 %c) {
  %x = mul i64 %c, %b
  %r = mul i64 %a, %x
  ret i64 %r
}
define i64 @regroups.suspect(i64 %a, i64 %b, i64 %c) {
  %x = mul i64 %c, %c
  %r = mul i64 %a, %x
  ret i64 %r
}

define i64 @cancels(i64 %a, i64 %b) {
  %m = mul nuw i64 %a, %b
  %r = udiv i64 %m, %b
  ret i64 %r
}
define i64 @cancels.proved(i64 %a, i64 %b) {
  ret i64 %a
}
define i64 @cancels.suspect(i64 %a, i64 %b) {
  ret i64 %b
}

define i32 @cancels_signed(i32 %a, i32 %b) {
  %m = mul nsw i32 %a, %b
  %r = sdiv i32 %m, %b
  ret i32 %r
}
define i32 @cancels_signed.proved(i32 %a, i32 %b) {
  ret i32 %a
}

define i64 @wraps(i64 %a, i64 %b) {
  %m = mul i64 %a, %b
  %r = udiv i64 %m, %b
  ret i64 %r
}
define i64 @wraps.suspect(i64 %a, i64 %b) {
  ret i64 %a
}

define i64 @constants(i64 %a) {
  %m = mul nuw i64 %a, 6
  %r = udiv i64 %m, 18
  ret i64 %r
}
define i64 @constants.proved(i64 %a) {
  %r = udiv i64 %a, 3
  ret i64 %r
}
define i64 @constants.suspect(i64 %a) {
  %r = udiv i64 %a, 12
  ret i64 %r
}

define i64 @twice(i64 %a) {
  %q = udiv i64 %a, 7
  %r = udiv i64 %q, 10
  ret i64 %r
}
define i64 @twice.proved(i64 %a) {
  %r = udiv i64 %a, 70
  ret i64 %r
}
define i64 @twice.suspect(i64 %a) {
  %r = udiv i64 %a, 71
  ret i64 %r
}

define i64 @narrows(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %r = sdiv i64 %x, %y
  ret i64 %r
}
define i64 @narrows.proved(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  %r = zext i32 %q to i64
  ret i64 %r
}
define i64 @narrows.suspect(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  %r = zext i32 %q to i64
  ret i64 %r
}

define i32 @truncates(i64 %a, i64 %b) {
  %m = mul i64 %a, %b
  %r = trunc i64 %m to i32
  ret i32 %r
}
define i32 @truncates.proved(i64 %a, i64 %b) {
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  %r = mul i32 %y, %x
  ret i32 %r
}
define i32 @truncates.suspect(i64 %a, i64 %b) {
  %x = trunc i64 %a to i32
  %r = mul i32 %x, %x
  ret i32 %r
}

define i1 @is_below(i64 %a, i64 %b) {
  %m = urem i64 %a, %b
  %r = icmp ult i64 %m, %b
  ret i1 %r
}
define i1 @is_below.proved(i64 %a, i64 %b) {
  ret i1 true
}
define i1 @is_below.suspect(i64 %a, i64 %b) {
  %r = icmp ult i64 %a, %b
  ret i1 %r
}
