; RUN: irpad opt -passes=instcombine
; Each function is named after the rule that changes it.
; Short pointers keep the proofs small.

target datalayout = "e-p:16:16-n8:16"

define ptr @gep_split(ptr %p, i16 %i) {
  %r = getelementptr inbounds { i32, [4 x i16], i32 }, ptr %p, i16 %i, i32 1, i16 0
  ret ptr %r
}

define ptr @gep_index_in_full(ptr %p, i8 %i) {
  %r = getelementptr nuw i16, ptr %p, i8 %i
  ret ptr %r
}

define ptr @gep_of_sum(ptr %p, i16 %i) {
  %j = add i16 %i, 3
  %r = getelementptr i32, ptr %p, i16 %j
  ret ptr %r
}

define ptr @gep_of_scaled_index(ptr %p, i16 %bytes) {
  %i = ashr exact i16 %bytes, 2
  %r = getelementptr inbounds i32, ptr %p, i16 %i
  ret ptr %r
}

define ptr @gep_around_index(ptr %p, i16 %i) {
  %a = getelementptr i8, ptr %p, i16 8
  %b = getelementptr i32, ptr %a, i16 %i
  %r = getelementptr i8, ptr %b, i16 2
  ret ptr %r
}

define ptr @gep_never_back(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i16 8
  ret ptr %r
}

define i1 @compare_offsets(ptr %p, i16 %i) {
  %q = getelementptr inbounds i8, ptr %p, i16 %i
  %r = icmp ult ptr %q, %p
  ret i1 %r
}

define i1 @compare_addresses(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i16
  %b = ptrtoint ptr %q to i16
  %r = icmp ult i16 %a, %b
  ret i1 %r
}

define i1 @compare_address_with_zero(ptr %p) {
  %a = ptrtoint ptr %p to i16
  %r = icmp eq i16 %a, 0
  ret i1 %r
}

define i1 @compare_made_pointer(i16 %a) {
  %p = inttoptr i16 %a to ptr
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i16 @sub_addresses(ptr %p, i16 %i) {
  %q = getelementptr i8, ptr %p, i16 %i
  %a = ptrtoint ptr %q to i16
  %b = ptrtoint ptr %p to i16
  %r = sub i16 %a, %b
  ret i16 %r
}

define i8 @address_in_full(ptr %p) {
  %r = ptrtoint ptr %p to i8
  ret i8 %r
}

define i8 @phi_of_loads(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %a, label %b

a:
  %x = load i8, ptr %p
  br label %join

b:
  %y = load i8, ptr %q
  br label %join

join:
  %r = phi i8 [ %x, %a ], [ %y, %b ]
  ret i8 %r
}
