define i8 @wraps(i8 %a, i8 %b) {
  %r = add nsw i8 %a, %b
  ret i8 %r
}
define i8 @wraps.proved(i8 %a, i8 %b) {
  %r = add i8 %b, %a
  ret i8 %r
}
define i8 @wraps.suspect(i8 %a, i8 %b) {
  %r = add nuw i8 %a, %b
  ret i8 %r
}

define i1 @exploits(i8 %a) {
  %s = add nsw i8 %a, 1
  %r = icmp sgt i8 %s, %a
  ret i1 %r
}
define i1 @exploits.proved(i8 %a) {
  ret i1 true
}

define i1 @short_circuit(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @short_circuit.proved(i1 %a, i1 %b) {
  %f = freeze i1 %b
  %r = and i1 %a, %f
  ret i1 %r
}
define i1 @short_circuit.suspect(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i8 @divides(i8 %a, i8 %b) {
  %r = sdiv i8 %a, 4
  ret i8 %r
}
define i8 @divides.suspect.rounding(i8 %a, i8 %b) {
  %r = ashr i8 %a, 2
  ret i8 %r
}
define i8 @divides.suspect.by_zero(i8 %a, i8 %b) {
  %unused = udiv i8 1, %b
  %r = sdiv i8 %a, 4
  ret i8 %r
}
define i8 @divides.suspect.overflow(i8 %a, i8 %b) {
  %unused = srem i8 %a, -1
  %r = sdiv i8 %a, 4
  ret i8 %r
}

define i32 @rotates(i32 %x, i32 %n) {
  %m = sub i32 32, %n
  %high = shl i32 %x, %n
  %low = lshr i32 %x, %m
  %r = or i32 %high, %low
  ret i32 %r
}
define i32 @rotates.proved(i32 %x, i32 %n) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}
define i32 @rotates.suspect(i32 %x, i32 %n) {
  %r = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

; Poison is per lane, until lanes are merged.
define i8 @lane(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i1 0
  ret i8 %r
}
define i8 @lane.proved(<2 x i8> %v) {
  %s = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 poison, i32 0>
  %r = extractelement <2 x i8> %s, i32 1
  ret i8 %r
}
define i8 @lane.suspect(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}

define i8 @indexed(<2 x i8> %v, i8 %x, i32 %i) {
  %w = insertelement <2 x i8> %v, i8 %x, i32 %i
  %r = extractelement <2 x i8> %w, i32 %i
  ret i8 %r
}
define i8 @indexed.proved(<2 x i8> %v, i8 %x, i32 %i) {
  ret i8 %x
}

define i8 @element(i8 %x, i32 noundef %i) {
  ret i8 %x
}
define i8 @element.suspect(i8 %x, i32 noundef %i) {
  %r = extractelement <2 x i8> zeroinitializer, i32 %i
  %s = add i8 %r, %x
  ret i8 %s
}

define i8 @member({ i8, [2 x i8] } %s, i8 %x) {
  %t = insertvalue { i8, [2 x i8] } %s, i8 %x, 1, 0
  %r = extractvalue { i8, [2 x i8] } %t, 1, 1
  ret i8 %r
}
define i8 @member.proved({ i8, [2 x i8] } %s, i8 %x) {
  %r = extractvalue { i8, [2 x i8] } %s, 1, 1
  ret i8 %r
}
define i8 @member.suspect({ i8, [2 x i8] } %s, i8 %x) {
  ret i8 %x
}

define i8 @reduces(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.umax.v2i8(<2 x i8> %v)
  ret i8 %r
}
define i8 @reduces.proved(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umax.i8(i8 %b, i8 %a)
  ret i8 %r
}
define i8 @reduces.suspect(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @plain(i8 %x) {
  ret i8 %x
}
define i8 @plain.suspect.range(i8 range(i8 0, 9) %x) {
  ret i8 %x
}
define noundef i8 @plain.suspect.noundef(i8 %x) {
  ret i8 %x
}
define i16 @plain.unknown.signature(i8 %x) {
  ret i16 0
}
define signext i8 @plain.unknown.extension(i8 %x) {
  ret i8 %x
}
define i8 @plain.unknown.intrinsic(i8 %x) {
  %unused = call i1 @llvm.is.constant.i8(i8 %x)
  ret i8 %x
}
