; RUN: irpad opt -passes=expand-large-integers
; No legal type aligns like this layout's i128, so padding and alignment are spelled out.
target datalayout = "e-i64:64-i128:128-v128:64"

%Record = type { i8, i128, i16 }
%Unused = type { i256 }

@record = global %Record { i8 1, i128 -2, i16 3 }
@field = global ptr getelementptr (%Record, ptr @record, i128 0, i32 2)
@elsewhere = external global i128

declare void @copy(ptr byval(%Record))

define i16 @fields(i128 %index) {
  %local = alloca %Record
  %last = getelementptr %Record, ptr %local, i128 %index, i32 2
  store i16 7, ptr %last
  %all = load %Record, ptr %local
  %r = extractvalue %Record %all, 2
  call void @copy(ptr byval(%Record) %local)
  ret i16 %r
}

define ptr @second_lane(ptr %p) {
  %lane = getelementptr <2 x i128>, ptr %p, i32 0, i32 1
  ret ptr %lane
}
