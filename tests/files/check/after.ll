; RUN: irpad check %s %s
; The second file of before.ll. Against itself, it needs no work.

@table = constant [2 x i8] [i8 1, i8 3]
@state = global i8 2

define i8 @renamed_locals(i8 %a) {
  %b = add i8 %a, 1
  ret i8 %b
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
  ret i8 %x
}

define void @new() {
  ret void
}
