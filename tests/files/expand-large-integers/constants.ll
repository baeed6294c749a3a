; RUN: irpad opt -passes=expand-large-integers
target datalayout = "e-i64:64"

@object = global i8 0
@sum = global i128 add (i128 18446744073709551615, i128 1)
@address = global i128 zext (i64 ptrtoint (i8* @object to i64) to i128)
@lanes = global i128 bitcast (<4 x i32> <i32 1, i32 0, i32 2, i32 0> to i128)
@pointer = global i8* inttoptr (i128 4096 to i8*)
@shared = addrspace(3) global i128 undef

define void @unfolded(i64* %p, i32 %n) {
entry:
  switch i32 %n, label %join [ i32 1, label %join ]
join:
  %x = phi i128 [ shl (i128 ptrtoint (i8* @object to i128), i128 8), %entry ],
                [ shl (i128 ptrtoint (i8* @object to i128), i128 8), %entry ]
  %low = trunc i128 %x to i64
  %r = add i64 %low, trunc (i128 lshr (i128 ptrtoint (i8* @object to i128), i128 4) to i64)
  store i64 %r, i64* %p, align 8
  ret void
}
