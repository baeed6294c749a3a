; RUN: irpad opt -passes=ipsccp

@same = internal global i8 3
@changed = internal global i8 3
@table = global ptr @address_taken

define internal noundef i8 @constant(i8 %x) {
  store i8 %x, ptr @same
  %y = load i8, ptr @same
  ret i8 %y
}

define internal i8 @address_taken(i8 %x) {
  store i8 %x, ptr @changed
  ret i8 %x
}

define linkonce_odr i8 @replaceable() {
  ret i8 1
}

define internal i8 @countdown(i8 %n) {
entry:
  %done = icmp eq i8 %n, 0
  br i1 %done, label %exit, label %more
more:
  %less = sub i8 %n, 1
  %inner = call i8 @countdown(i8 %less)
  ret i8 %inner
exit:
  %kept = load i8, ptr @changed
  ret i8 %kept
}

define i8 @caller() {
  %a = call noundef i8 @constant(i8 3)
  %b = call i8 @address_taken(i8 %a)
  %c = call i8 @replaceable()
  %d = call i8 @countdown(i8 50)
  %bc = add i8 %b, %c
  %sum = add i8 %bc, %d
  ret i8 %sum
}
