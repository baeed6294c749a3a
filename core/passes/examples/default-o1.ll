; RUN: irpad opt -passes='default<O1>'
; The variable becomes a phi, and then the branch a select.
define i32 @at_least_one(i32 noundef %n) {
entry:
  %result = alloca i32, align 4
  store i32 %n, ptr %result, align 4
  %none = icmp eq i32 %n, 0
  br i1 %none, label %raise, label %done

raise:
  store i32 1, ptr %result, align 4
  br label %done

done:
  %value = load i32, ptr %result, align 4
  ret i32 %value
}
