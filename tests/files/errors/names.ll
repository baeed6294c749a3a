; RUN: irpad opt
%struct.point = type { i32 }
@counter = global i32 0
@counter = global i32 1

define void @f(i32) {
  %1 = add i32 %0, 1
  %slot = alloca %struct.piont
  store i32 0, ptr @countre, !note !3
  call void @elsewhere() #4
  ret void
}
