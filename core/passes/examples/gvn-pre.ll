; RUN: irpad opt -passes=gvn
; %left has the product and the loaded value already. %right gets its own, and
; the join needs only phis. Try gvn<no-pre> and gvn<no-load-pre>.

define i32 @partly(i1 %c, i32 %x, i32 %y, ptr %p) {
entry:
  br i1 %c, label %left, label %right

left:
  %early = mul i32 %x, %y
  store i32 %early, ptr %p
  br label %join

right:
  br label %join

join:
  %product = mul i32 %x, %y
  %loaded = load i32, ptr %p
  %sum = add i32 %product, %loaded
  ret i32 %sum
}
