target datalayout = "E-p:32:32"

define i8 @first_byte(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @first_byte.proved(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %high = lshr i16 %x, 8
  %r = trunc i16 %high to i8
  ret i8 %r
}
define i8 @first_byte.suspect(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %r = trunc i16 %x to i8
  ret i8 %r
}

define i16 @lanes() {
  %r = bitcast <2 x i8> <i8 1, i8 2> to i16
  ret i16 %r
}
define i16 @lanes.proved() {
  %p = alloca i16
  store <2 x i8> <i8 1, i8 2>, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @lanes.proved.constant() {
  ret i16 258
}
define i16 @lanes.suspect() {
  ret i16 513
}
