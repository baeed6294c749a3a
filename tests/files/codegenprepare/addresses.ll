; RUN: irpad opt -passes=codegenprepare

; One copy serves a block. %row does not fit: the mode has one index.
define i32 @sinks([4 x i16]* %p, i64 %i, i64 %j) {
entry:
  %row = getelementptr [4 x i16], [4 x i16]* %p, i64 %i
  %cell = getelementptr inbounds [4 x i16], [4 x i16]* %row, i64 0, i64 %j
  %word = bitcast i16* %cell to i32*
  br label %next

next:
  %x = load i32, i32* %word
  store i32 0, i32* %word
  ret i32 %x
}

define void @assembly(i32* %p) {
entry:
  %q = getelementptr i32, i32* %p, i64 3
  br label %next

next:
  %x = call i32 asm "movl $1, $0", "=r,*m"(i32* elementtype(i32) %q)
  ret void
}

; %needed is returned as well, and no mode scales by 12.
define i32* @stay(i32* %p, [3 x i32]* %rows, i64 %i) {
entry:
  %needed = getelementptr i32, i32* %p, i64 %i
  %odd = getelementptr [3 x i32], [3 x i32]* %rows, i64 %i, i64 0
  br label %next

next:
  %x = load i32, i32* %needed
  store i32 %x, i32* %odd
  ret i32* %needed
}
