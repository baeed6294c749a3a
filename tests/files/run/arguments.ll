; RUN: irpad run %s --fn echo -- -170141183460469231731687303715884105728 '<i32 1, i32 poison>' 1.5
; RUN: irpad run %s --fn @echo -- 'i128 1' '<2 x i32> zeroinitializer' 'half 0xH7E00'
; RUN: irpad run %s --fn link -- '%pair { i8 1, ptr null }' @g
; RUN: irpad run %s --fn link -- '%pair undef' '[2 x i8] c"hi"'
; RUN: irpad run %s
; RUN: irpad run %s --fn ehco
; RUN: irpad run %s --fn echo -- 1
; RUN: irpad run %s --fn echo -- 'i64 1' zeroinitializer 1.5
; RUN: irpad run %s --fn echo -- 1 '<i32 1>' 1.5
; RUN: irpad run %s --fn link -- 5 null
; RUN: irpad run %s --fn link -- '[2 x i8] [i8 1, i8 2' null
; RUN: irpad run %s --fn link -- @missing null
; RUN: irpad run %s --fn link --global-size 6 --local-size 4 -- null null

%pair = type { i8, ptr }

@g = global i32 0

define { i128, <2 x i32>, half } @echo(i128 %a, <2 x i32> %b, half %c) {
  %1 = insertvalue { i128, <2 x i32>, half } poison, i128 %a, 0
  %2 = insertvalue { i128, <2 x i32>, half } %1, <2 x i32> %b, 1
  %3 = insertvalue { i128, <2 x i32>, half } %2, half %c, 2
  ret { i128, <2 x i32>, half } %3
}

define void @link(ptr %pair, ptr %target) {
  %field = getelementptr %pair, ptr %pair, i32 0, i32 1
  %inside = getelementptr i8, ptr %target, i32 1
  store ptr %inside, ptr %field
  ret void
}
