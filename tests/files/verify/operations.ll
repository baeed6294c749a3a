; RUN: irpad opt -disable-output
; The operand types of arithmetic, comparisons, vectors, aggregates and getelementptr.

%Opaque = type opaque

define void @fneg_of_integer() {
  %x = fneg i32 1
  ret void
}

define void @add_of_floats() {
  %x = add float 1.0, 2.0
  ret void
}

define void @fadd_of_integers() {
  %x = fadd <2 x i32> zeroinitializer, zeroinitializer
  ret void
}

define void @icmp_of_floats() {
  %x = icmp eq float 1.0, 2.0
  ret void
}

define void @fcmp_of_pointers() {
  %x = fcmp oeq ptr null, null
  ret void
}

define void @select_condition() {
  %x = select i8 1, i32 1, i32 2
  ret void
}

define void @select_lanes() {
  %x = select <2 x i1> undef, <4 x i8> undef, <4 x i8> undef
  ret void
}

define void @select_arms() {
  %x = select i1 true, i32 1, i64 2
  ret void
}

define void @select_token() {
  %x = select i1 true, token none, token none
  ret void
}

define void @fast_math_on_integer() {
  %x = select nnan i1 true, i32 1, i32 2
  ret void
}

define void @extract_from_array() {
  %x = extractelement [2 x i8] undef, i32 0
  ret void
}

define void @extract_by_float() {
  %x = extractelement <2 x i8> undef, float 0.0
  ret void
}

define void @insert_wrong_lane() {
  %x = insertelement <2 x i8> undef, i16 1, i32 0
  ret void
}

define void @insert_wrong_member() {
  %x = insertvalue { i8, i32 } undef, i8 1, 1
  ret void
}

define void @shuffle_unlike() {
  %x = shufflevector <2 x i8> undef, <4 x i8> undef, <2 x i32> undef
  ret void
}

define void @shuffle_mask_type() {
  %x = shufflevector <2 x i8> undef, <2 x i8> undef, <2 x i64> undef
  ret void
}

define void @shuffle_mask_variable(<2 x i32> %m) {
  %x = shufflevector <2 x i8> undef, <2 x i8> undef, <2 x i32> %m
  ret void
}

define void @shuffle_mask_range() {
  %x = shufflevector <2 x i8> undef, <2 x i8> undef, <2 x i32> <i32 3, i32 4>
  ret void
}

define void @shuffle_scalable(<vscale x 2 x i8> %v) {
  %x = shufflevector <vscale x 2 x i8> %v, <vscale x 2 x i8> %v, <vscale x 2 x i32> splat (i32 1)
  ret void
}

define void @gep_unsized() {
  %x = getelementptr %Opaque, ptr null, i32 1
  ret void
}

define void @gep_float_index() {
  %x = getelementptr i8, ptr null, float 1.0
  ret void
}

define void @gep_lanes() {
  %x = getelementptr i8, <2 x ptr> undef, <4 x i32> undef
  ret void
}

define void @gep_scalable_struct() {
  %x = getelementptr { <vscale x 1 x i8> }, ptr null, i32 1
  ret void
}
