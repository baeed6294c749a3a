; RUN: irpad opt -passes=dse

define void @head_of_a_copy(i8* noalias %p, i8* %q) {
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 dereferenceable(12) %p, i8* align 4 %q, i64 12, i1 false)
  %first = bitcast i8* %p to i48*
  store i48 1, i48* %first, align 4
  ret void
}

; The cut would leave 14 bytes, which is neither aligned nor a power of two.
define void @odd_tail(i8* %p) {
  call void @llvm.memset.p0i8.i64(i8* align 8 %p, i8 0, i64 16, i1 false)
  %end = getelementptr i8, i8* %p, i64 14
  %last = bitcast i8* %end to i16*
  store i16 1, i16* %last
  ret void
}

define i8 @mostly_unread() {
  %array = alloca [1000 x i8]
  %bytes = bitcast [1000 x i8]* %array to i8*
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 3, i64 1000, i1 false)
  %some = getelementptr i8, i8* %bytes, i64 501
  %v = load i8, i8* %some
  ret i8 %v
}

declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
