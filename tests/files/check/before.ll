; RUN: irpad check --budget=2000000 %s after.ll
; RUN: irpad check %s after.ll -passes=verify
; Two files. A function whose text is the same is checked if something that it uses has changed.

@table = constant [2 x i8] [i8 1, i8 2]
@state = global i8 1

define i8 @renamed_locals(i8 %x) {
  %y = add i8 %x, 1
  ret i8 %y
}

define i8 @reads_table() {
  %v = load i8, ptr getelementptr (i8, ptr @table, i64 1)
  ret i8 %v
}

define i8 @reads_state() {
  %v = load i8, ptr @state
  ret i8 %v
}

define i8 @caller(i8 %x) {
  %r = call i8 @inlined(i8 %x)
  ret i8 %r
}

define internal i8 @inlined(i8 %x) {
  ret i8 %x
}

define void @lost() {
  ret void
}
