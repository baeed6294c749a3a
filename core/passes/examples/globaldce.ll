; RUN: irpad opt -passes=globaldce
; @handlers and @retry name each other, but nothing else does, so both go, and @sleep with them.
@handlers = internal constant [1 x ptr] [ptr @retry]

declare void @sleep(ptr)

define internal void @retry() {
  call void @sleep(ptr @handlers)
  ret void
}

define i32 @main() {
  ret i32 0
}
