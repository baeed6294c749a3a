; RUN: irpad opt -passes='deadargelim<remarks>'
@callback = global ptr @address_taken

define internal i8 @inner(i8 %used, i8 returned %only_returned) {
  store i8 %used, ptr @callback
  ret i8 %only_returned
}

define internal i8 @outer(i8 %a, i8 %handed_on) {
  %r = call i8 @inner(i8 %a, i8 %handed_on)
  ret i8 %r
}

define internal void @address_taken(i8 %unused) {
  ret void
}

define void @public(i8 %x, i8 %unused) {
  %ignored = call i8 @outer(i8 %x, i8 1)
  call void @address_taken(i8 2)
  ret void
}
