; RUN: irpad opt -passes=function-attrs --llvm-version=22
; New attributes stand where opt 22 prints them.
@g = global i8 0

define noundef ptr @address(ptr noundef %p) nounwind nonlazybind uwtable {
  %byte = load i8, ptr %p
  ret ptr @g
}
