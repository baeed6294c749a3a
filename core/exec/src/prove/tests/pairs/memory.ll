@table = constant [4 x i8] c"\00\01\04\09"
@weak = weak constant i8 3
@g = global i32 0
@h = global i32 0

define i32 @aliases(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @aliases.proved(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i16 2, ptr %q
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @aliases.suspect.forwarded(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}
define i32 @aliases.suspect.reordered(ptr %p, ptr %q) {
  store i32 2, ptr %q
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @globals(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr @h
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @globals.proved(ptr %p) {
  store i32 2, ptr @h
  store i32 1, ptr @g
  ret i32 1
}
define i32 @globals.suspect(ptr %p) {
  store i32 1, ptr @g
  ret i32 1
}

define i32 @initialiser() {
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @initialiser.suspect() {
  ret i32 0
}

define i8 @replaceable() {
  %r = load i8, ptr @weak
  ret i8 %r
}
define i8 @replaceable.suspect() {
  ret i8 3
}

define i8 @squares(i8 %i) {
  %p = getelementptr inbounds i8, ptr @table, i8 %i
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @squares.proved(i8 %i) {
  %r = mul i8 %i, %i
  ret i8 %r
}
define i8 @squares.suspect(i8 %i) {
  ret i8 %i
}

define i8 @reads(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @reads.suspect.wider(ptr %p) {
  %wide = load <2 x i8>, ptr %p, align 1
  %r = extractelement <2 x i8> %wide, i32 0
  ret i8 %r
}
define i8 @reads.suspect.aligned(ptr %p) {
  %r = load i8, ptr %p, align 2
  ret i8 %r
}
define i8 @reads.suspect.writes_back(ptr %p) {
  %r = load i8, ptr %p
  store i8 %r, ptr %p
  ret i8 %r
}
define i8 @reads.suspect.range(ptr %p) {
  %r = load i8, ptr %p, !range !{i8 0, i8 2}
  ret i8 %r
}
define i8 @reads.suspect.noundef(ptr %p) {
  %r = load i8, ptr %p, !noundef !{}
  ret i8 %r
}
define i8 @reads.suspect.volatile(ptr %p) {
  %r = load volatile i8, ptr %p
  ret i8 %r
}
define i8 @reads.suspect.invariant(ptr %p) {
  %r = load i8, ptr %p, !invariant.load !{}
  ret i8 %r
}

define void @speculates(ptr dereferenceable(4) align 4 %p) {
  ret void
}
define void @speculates.proved(ptr dereferenceable(4) align 4 %p) {
  %v = load i32, ptr %p
  ret void
}
define void @speculates.suspect(ptr dereferenceable(4) align 4 %p) {
  %v = load i64, ptr %p, align 4
  ret void
}

; Only a store of an i1 makes a load of one defined.
define i1 @flag(ptr %p) {
  %byte = load i8, ptr %p
  %r = trunc i8 %byte to i1
  ret i1 %r
}
define i1 @flag.suspect(ptr %p) {
  %r = load i1, ptr %p
  ret i1 %r
}

define void @padded(ptr %p) {
  store { i8, i16 } zeroinitializer, ptr %p
  ret void
}
define void @padded.proved(ptr %p) {
  store i32 0, ptr %p, align 2
  ret void
}

define void @unpadded(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @unpadded.proved(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @unpadded.suspect(ptr %p) {
  store { i8, i16 } zeroinitializer, ptr %p
  ret void
}

define i32 @promoted(i1 %c, i32 %x, ptr %p) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  store i32 0, ptr %p
  br i1 %c, label %then, label %end
then:
  store i32 5, ptr %slot
  br label %end
end:
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @promoted.proved(i1 %c, i32 %x, ptr %p) {
  store i32 0, ptr %p
  %r = select i1 %c, i32 5, i32 %x
  ret i32 %r
}
define i32 @promoted.suspect(i1 %c, i32 %x, ptr %p) {
  store i32 0, ptr %p
  ret i32 %x
}

define i8 @lives() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  store i8 1, ptr %p
  %r = load i8, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  ret i8 %r
}
define i8 @lives.proved() {
  ret i8 1
}
define i8 @lives.suspect.late() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @llvm.lifetime.start.p0(ptr %p)
  ret i8 1
}
define i8 @lives.suspect.early() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  store i8 1, ptr %p
  ret i8 1
}

define void @moves(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @moves.suspect.overlap(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @copies(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @copies.proved(ptr %p, ptr %q) {
  %t = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %q, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t, i64 8, i1 false)
  ret void
}
define void @copies.suspect.loses_provenance(ptr %p, ptr %q) {
  %v = load <8 x i8>, ptr %q, align 1
  store <8 x i8> %v, ptr %p, align 1
  ret void
}

define ptr @pointer(ptr %p, ptr %q) {
  ret ptr %p
}
define ptr @pointer.proved.stored(ptr %p, ptr %q) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %r = load ptr, ptr %slot
  ret ptr %r
}
define ptr @pointer.proved.there_and_back(ptr %p, ptr %q) {
  %far = getelementptr i32, ptr %p, i64 9
  %r = getelementptr i8, ptr %far, i64 -36
  ret ptr %r
}
define ptr @pointer.suspect.inbounds(ptr %p, ptr %q) {
  %far = getelementptr inbounds i32, ptr %p, i64 9
  %r = getelementptr i8, ptr %far, i64 -36
  ret ptr %r
}
define ptr @pointer.suspect.nuw(ptr %p, ptr %q) {
  %far = getelementptr nuw i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %far, i64 -1
  ret ptr %r
}
define ptr @pointer.suspect.nusw(ptr %p, ptr %q) {
  %far = getelementptr nusw i8, ptr %p, i64 -1
  %r = getelementptr i8, ptr %far, i64 1
  ret ptr %r
}
define ptr @pointer.suspect.through_integer(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  ret ptr %r
}

define ptr @equal(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %p
  ret ptr %r
}
define ptr @equal.suspect(ptr %p, ptr %q) {
  ret ptr %p
}

define i1 @apart() {
  %a = alloca i8
  %r = icmp eq ptr %a, @g
  ret i1 %r
}
define i1 @apart.proved() {
  ret i1 false
}

define i1 @adjacent() {
  %end = getelementptr i32, ptr @g, i64 1
  %r = icmp eq ptr %end, @h
  ret i1 %r
}
define i1 @adjacent.suspect() {
  ret i1 false
}

define i1 @null_is_special(ptr %p) {
  store i8 0, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @null_is_special.proved(ptr %p) {
  store i8 0, ptr %p
  ret i1 false
}

define i1 @null_is_an_address(ptr addrspace(3) %p) {
  store i8 0, ptr addrspace(3) %p
  %r = icmp eq ptr addrspace(3) %p, null
  ret i1 %r
}
define i1 @null_is_an_address.suspect(ptr addrspace(3) %p) {
  store i8 0, ptr addrspace(3) %p
  ret i1 false
}

define i8 @two_spaces(ptr %p, ptr addrspace(1) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(1) %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @two_spaces.suspect(ptr %p, ptr addrspace(1) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(1) %q
  ret i8 1
}

; Objects that are never alive together may have one address.
define i1 @coexist() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %r = icmp eq i64 %x, %y
  ret i1 %r
}
define i1 @coexist.unknown() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %r = icmp eq i64 %x, %y
  ret i1 %r
}

define i8 @generic(i64 %i) {
  %p = alloca [4 x i8]
  %q = getelementptr i8, ptr %p, i64 %i
  %cast = addrspacecast ptr %q to ptr addrspace(4)
  store i8 1, ptr addrspace(4) %cast
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @generic.proved(i64 %i) {
  %p = alloca [4 x i8]
  %q = getelementptr i8, ptr %p, i64 %i
  %cast = addrspacecast ptr %q to ptr addrspace(4)
  store i8 1, ptr addrspace(4) %cast
  ret i8 1
}
define i8 @generic.suspect(i64 %i) {
  ret i8 2
}

define i32 @either(i1 %c, ptr dereferenceable(8) %p, ptr dereferenceable(8) %q) {
  %chosen = select i1 %c, ptr %p, ptr %q
  %second = getelementptr inbounds i32, ptr %chosen, i64 1
  %r = load i32, ptr %second, align 1
  ret i32 %r
}
define i32 @either.proved(i1 %c, ptr dereferenceable(8) %p, ptr dereferenceable(8) %q) {
  %p.second = getelementptr i32, ptr %p, i64 1
  %q.second = getelementptr i32, ptr %q, i64 1
  %x = load i32, ptr %p.second, align 1
  %y = load i32, ptr %q.second, align 1
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}
define i32 @either.suspect(i1 %c, ptr dereferenceable(8) %p, ptr dereferenceable(8) %q) {
  %chosen = select i1 %c, ptr %q, ptr %p
  %second = getelementptr inbounds i32, ptr %chosen, i64 1
  %r = load i32, ptr %second, align 1
  ret i32 %r
}

define ptr @next_element(ptr noundef %p, i96 noundef %i) {
  %next = add nuw i96 %i, 1
  %index = trunc nuw i96 %next to i64
  %r = getelementptr inbounds nuw i16, ptr %p, i64 %index
  ret ptr %r
}
define ptr @next_element.proved(ptr noundef %p, i96 noundef %i) {
  %index = trunc i96 %i to i64
  %this = getelementptr inbounds nuw i16, ptr %p, i64 %index
  %r = getelementptr inbounds nuw i8, ptr %this, i64 2
  ret ptr %r
}
define ptr @next_element.suspect(ptr noundef %p, i96 noundef %i) {
  %index = trunc i96 %i to i64
  %this = getelementptr inbounds nuw i16, ptr %p, i64 %index
  %r = getelementptr inbounds nuw i8, ptr %this, i64 1
  ret ptr %r
}

@first = global i8 0
@second = global i8 0
@fixed = constant i8 1

define void @either_global(i1 noundef %c) {
  br i1 %c, label %one, label %other
one:
  store i8 1, ptr @first
  ret void
other:
  store i8 1, ptr @second
  ret void
}

define void @either_global.proved(i1 noundef %c) {
  %p = select i1 %c, ptr @first, ptr @second
  store i8 1, ptr %p
  ret void
}

define void @either_global.suspect(i1 noundef %c) {
  %p = select i1 %c, ptr @second, ptr @first
  store i8 1, ptr %p
  ret void
}

define void @one_global(i1 noundef %c) {
  br i1 %c, label %one, label %other
one:
  store i8 1, ptr @first
  ret void
other:
  ret void
}

define void @one_global.suspect(i1 noundef %c) {
  %p = select i1 %c, ptr @first, ptr @fixed
  store i8 1, ptr %p
  ret void
}
