; RUN: irpad opt -passes='default<O2>'
; @get is inlined and removed, and its two loads become one.
define internal i32 @get(ptr %p) {
  %p.addr = alloca ptr, align 8
  store ptr %p, ptr %p.addr, align 8
  %address = load ptr, ptr %p.addr, align 8
  %value = load i32, ptr %address, align 4
  ret i32 %value
}

define i32 @square(ptr noundef %p) {
  %a = call i32 @get(ptr %p)
  %b = call i32 @get(ptr %p)
  %product = mul i32 %a, %b
  ret i32 %product
}
