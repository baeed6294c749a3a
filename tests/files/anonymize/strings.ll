; RUN: irpad opt -passes=anonymize
; Text in each of its forms is replaced. The numbers after it stay.
module asm ".globl secret"

@narrow = constant [17 x i8] c"secret %5d, %s\0A\00\00"
@same = constant { i8, [16 x i8] } { i8 1, [16 x i8] c"secret %5d, %s\0A\00" }
@other = constant [16 x i8] c"Secret %5d, %s\0A\00"
@wide = constant [5 x i32] [i32 107, i32 101, i32 121, i32 115, i32 0]
@.str = private constant [3 x i16] [i16 31192, i16 23494, i16 0]

@table = constant [4 x i32] [i32 1, i32 100, i32 101, i32 0]
@length = constant [8 x i8] c"K\00\00\00\00\00\00\00"
@mask = constant i64 u0x5555555555555555

define void @packed(ptr %p) {
  store i64 u0x0021746572636573, ptr %p
  store <8 x i8> <i8 115, i8 101, i8 99, i8 114, i8 101, i8 116, i8 33, i8 0>, ptr %p
  call void asm sideeffect "call secret", "~{memory}"()
  ret void
}
