; RUN: irpad opt -passes=load-store-opt

define i32 @descending_and_repeated(i32* %p) {
  %third = getelementptr i32, i32* %p, i64 2
  %c = load i32, i32* %third
  %second = getelementptr i32, i32* %p, i64 1
  %b = load i32, i32* %second
  %again = load i32, i32* %second
  %a = load i32, i32* %p, align 16
  %ab = sub i32 %a, %b
  %abc = xor i32 %ab, %c
  %r = add i32 %abc, %again
  ret i32 %r
}

; 2 * g is even, so adding 1 cannot wrap. Each index has its own product.
define void @unsigned_index(float addrspace(1)* %p, i32 %g, float %x) {
  %even = shl i32 %g, 1
  %i = zext i32 %even to i64
  %first = getelementptr float, float addrspace(1)* %p, i64 %i
  store float %x, float addrspace(1)* %first
  %twice = shl i32 %g, 1
  %odd = add i32 %twice, 1
  %j = zext i32 %odd to i64
  %second = getelementptr float, float addrspace(1)* %p, i64 %j
  store float 1.0, float addrspace(1)* %second
  ret void
}
