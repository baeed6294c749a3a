; RUN: irpad opt -passes='globalopt<remarks>'
@pair = internal global { i32, i32 } { i32 1, i32 2 }
@same = internal global i32 5
@table = internal global [2 x i8] c"\01\02"
@escaped = internal global i32 0
@device = internal global i32 0
@public = global i32 3
declare void @use(ptr)

define internal i32 @split(i32 %x) {
  %old = load i32, ptr @pair
  store i32 %x, ptr @pair
  %second = load i32, ptr getelementptr inbounds (i8, ptr @pair, i64 4)
  %sum = add i32 %old, %second
  ret i32 %sum
}

define i32 @folded(i32 %x) {
  store i32 5, ptr @same
  %five = load i32, ptr @same
  %r = call i32 @split(i32 %five)
  ret i32 %r
}

define i8 @indexed(i64 %i) {
  %p = getelementptr inbounds i8, ptr @table, i64 %i
  %v = load i8, ptr %p
  ret i8 %v
}

define i32 @left_alone() {
  store i32 1, ptr @escaped
  call void @use(ptr @escaped)
  store volatile i32 1, ptr @device
  %v = load i32, ptr @public
  ret i32 %v
}
