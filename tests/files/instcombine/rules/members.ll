; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.

define i8 @extract_past_insert(<2 x i8> %v, i8 %x) {
  %w = insertelement <2 x i8> %v, i8 %x, i32 0
  %r = extractelement <2 x i8> %w, i32 1
  ret i8 %r
}

define i8 @extract_from_shuffle(<2 x i8> %v, <2 x i8> %w) {
  %s = shufflevector <2 x i8> %v, <2 x i8> %w, <3 x i32> <i32 0, i32 poison, i32 3>
  %r = extractelement <3 x i8> %s, i32 2
  ret i8 %r
}

define i8 @extract_from_operation(<2 x i8> %v) {
  %s = sub nsw <2 x i8> <i8 1, i8 2>, %v
  %r = extractelement <2 x i8> %s, i32 1
  ret i8 %r
}

define <2 x i8> @insert_over_insert(<2 x i8> %v, i8 %x, i8 %y) {
  %a = insertelement <2 x i8> %v, i8 %x, i32 0
  %b = insertelement <2 x i8> %a, i8 %x, i32 1
  %r = insertelement <2 x i8> %b, i8 %y, i64 0
  ret <2 x i8> %r
}

define <2 x i8> @insert_own_lanes(<2 x i8> %v) {
  %low = extractelement <2 x i8> %v, i32 0
  %r = insertelement <2 x i8> <i8 poison, i8 0>, i8 %low, i32 0
  ret <2 x i8> %r
}

define <2 x i8> @insert_own_lanes.all(<2 x i8> %v) {
  %low = extractelement <2 x i8> %v, i32 0
  %high = extractelement <2 x i8> %v, i32 1
  %a = insertelement <2 x i8> poison, i8 %low, i32 0
  %r = insertelement <2 x i8> %a, i8 %high, i32 1
  ret <2 x i8> %r
}

define <2 x i8> @shuffle_of_shuffle(<2 x i8> %v, <2 x i8> %w) {
  %s = shufflevector <2 x i8> %v, <2 x i8> %w, <3 x i32> <i32 1, i32 0, i32 3>
  %r = shufflevector <3 x i8> %s, <3 x i8> poison, <2 x i32> <i32 2, i32 0>
  ret <2 x i8> %r
}

define i8 @overflow_not_asked(i8 %x, i8 %y) {
  %pair = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %x, i8 %y)
  %r = extractvalue { i8, i1 } %pair, 0
  ret i8 %r
}
