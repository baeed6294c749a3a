; RUN: irpad opt -disable-output
; Access tags and type nodes.

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!"pair", !1, i64 0, !2, i64 4}
!4 = !{!"loop", !4, i64 0}

define void @on_add() {
  %x = add i8 1, 1, !tbaa !{!1, !1, i64 0}
  ret void
}

define void @no_tag() {
  store i8 1, ptr null, !tbaa !{i8 1, i8 2}
  ret void
}

define void @access_not_a_node() {
  store i8 1, ptr null, !tbaa !{!1, i8 1, i64 0}
  ret void
}

define void @too_long() {
  store i8 1, ptr null, !tbaa !{!1, !1, i64 0, i64 0, i64 0}
  ret void
}

define void @offset_not_a_number() {
  store i8 1, ptr null, !tbaa !{!1, !1, !"0"}
  ret void
}

define void @constant_flag() {
  store i8 1, ptr null, !tbaa !{!1, !1, i64 0, i64 2}
  ret void
}

define void @access_of_struct() {
  store i8 1, ptr null, !tbaa !{!3, !3, i64 0}
  ret void
}

define void @own_ancestor() {
  store i8 1, ptr null, !tbaa !{!4, !4, i64 0}
  ret void
}

define void @contains_itself() {
  store i8 1, ptr null, !tbaa !{!4, !1, i64 0}
  ret void
}

define void @other_member() {
  store i8 1, ptr null, !tbaa !{!3, !1, i64 4}
  ret void
}

define void @inside_member() {
  store i8 1, ptr null, !tbaa !{!3, !2, i64 6}
  ret void
}

define void @member_without_offset() {
  store i8 1, ptr null, !tbaa !{!{!"s", !1, i64 0, !2}, !1, i64 0}
  ret void
}

define void @members_backwards() {
  store i8 1, ptr null, !tbaa !{!{!"s", !1, i64 4, !2, i64 0}, !1, i64 4}
  ret void
}
