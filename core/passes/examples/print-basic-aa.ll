; RUN: irpad opt -passes=print<basic-aa>
; The two fields of %pairs never meet, whatever %i and %j are. %own does not
; escape, so not even a pointer from memory reaches it.

%pair = type { i32, i32 }

define i32 @f(ptr %pairs, ptr %slot, i64 %i, i64 %j) {
  %own = alloca i32
  %left = getelementptr inbounds %pair, ptr %pairs, i64 %i, i32 0
  %right = getelementptr inbounds %pair, ptr %pairs, i64 %j, i32 1
  %loaded = load ptr, ptr %slot
  store i32 1, ptr %left
  store i32 2, ptr %right
  store i32 3, ptr %own
  store i32 4, ptr %loaded
  %low = load i8, ptr %own
  %result = zext i8 %low to i32
  ret i32 %result
}
