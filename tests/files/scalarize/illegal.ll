; RUN: irpad opt -passes='scalarize<illegal>,igc-verify<strict>'
%row = type { i8, <17 x i16>, i32 }
@table = global %row { i8 1, <17 x i16> splat (i16 7), i32 2 }

define i32 @memory(i16 %x) {
  %slot = alloca %row
  %all = load %row, ptr @table
  %changed = insertvalue %row %all, i32 5, 2
  store %row %changed, ptr %slot
  %lane = getelementptr %row, ptr %slot, i32 0, i32 1, i32 16
  store i16 %x, ptr %lane
  %last = getelementptr %row, ptr %slot, i32 0, i32 2
  %r = load i32, ptr %last
  ret i32 %r
}

define i32 @reshape(i8 %x) {
  %bytes = insertelement <20 x i8> zeroinitializer, i8 %x, i32 17
  %words = bitcast <20 x i8> %bytes to <5 x i32>
  %r = extractelement <5 x i32> %words, i32 4
  ret i32 %r
}

define void @bits(ptr %to, ptr %from) {
  %mask = load <19 x i1>, ptr %from, align 1
  store <19 x i1> %mask, ptr %to, align 1
  ret void
}

define i8 @reduce(<2 x i8> %v) {
  %long = shufflevector <2 x i8> %v, <2 x i8> poison, <17 x i32> zeroinitializer
  %r = call i8 @llvm.vector.reduce.add.v17i8(<17 x i8> %long)
  ret i8 %r
}

declare i8 @llvm.vector.reduce.add.v17i8(<17 x i8>)
