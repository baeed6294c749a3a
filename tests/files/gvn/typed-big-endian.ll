; RUN: irpad opt -passes=gvn
target datalayout = "E-ni:1"

@table = constant [2 x i16] [i16 258, i16 772]

define i8 @first_byte(i32* %p, i32 %x) {
  store i32 %x, i32* %p
  %bytes = bitcast i32* %p to i8*
  %v = load i8, i8* %bytes
  ret i8 %v
}

define i8* @other_pointee(i32** %p, i32* %x) {
  store i32* %x, i32** %p
  %cast = bitcast i32** %p to i8**
  %v = load i8*, i8** %cast
  ret i8* %v
}

define i64 @non_integral(i8 addrspace(1)** %p, i8 addrspace(1)* %x) {
  store i8 addrspace(1)* %x, i8 addrspace(1)** %p
  %cast = bitcast i8 addrspace(1)** %p to i64*
  %v = load i64, i64* %cast
  ret i64 %v
}

define i8 @copied(i8* %p) {
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %p, i8* bitcast ([2 x i16]* @table to i8*), i64 4, i1 false)
  %third = getelementptr i8, i8* %p, i64 2
  %v = load i8, i8* %third
  ret i8 %v
}

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
