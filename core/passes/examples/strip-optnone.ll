; RUN: irpad opt -passes=strip-optnone,mem2reg
; As clang -O0 writes it. With the attribute, mem2reg would leave the function alone.
define i32 @next(i32 %x) #0 {
entry:
  %x.addr = alloca i32
  store i32 %x, ptr %x.addr
  %value = load i32, ptr %x.addr
  %sum = add nsw i32 %value, 1
  ret i32 %sum
}

attributes #0 = { noinline nounwind optnone }
