; RUN: irpad opt -passes=globalopt
; Nothing writes @limit, so its load folds. Nothing reads @last, so its store goes. Then both are removed.
@limit = internal global i32 10
@last = internal global i32 0

define i1 @is_allowed(i32 %n) {
  store i32 %n, ptr @last, align 4
  %limit = load i32, ptr @limit, align 4
  %allowed = icmp ult i32 %n, %limit
  ret i1 %allowed
}
