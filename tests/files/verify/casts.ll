; RUN: irpad opt -disable-output
; Each cast, as an instruction or as a constant expression.

define void @trunc() {
  %x = trunc i8 1 to i8
  ret void
}

define void @zext() {
  %x = zext i32 1 to i8
  ret void
}

define void @fptrunc() {
  %x = fptrunc half 1.0 to bfloat
  ret void
}

define void @fpext() {
  %x = fpext double 1.0 to float
  ret void
}

define void @fptosi() {
  %x = fptosi i32 1 to i32
  ret void
}

define void @uitofp() {
  %x = uitofp float 1.0 to float
  ret void
}

define void @ptrtoint() {
  %x = ptrtoint i64 1 to i64
  ret void
}

define void @ptrtoaddr() {
  %x = ptrtoaddr ptr null to i32
  ret void
}

define void @inttoptr() {
  %x = inttoptr i64 1 to i64
  ret void
}

define void @addrspacecast() {
  %x = addrspacecast ptr null to ptr
  ret void
}

define void @lanes() {
  %x = sext <2 x i8> undef to <4 x i16>
  ret void
}

define void @bitcast_size() {
  %x = bitcast i32 1 to double
  ret void
}

define void @bitcast_aggregate() {
  %x = bitcast [1 x i8] undef to i8
  ret void
}

define void @bitcast_pointer() {
  %x = bitcast ptr null to i64
  ret void
}

define void @bitcast_space() {
  %x = bitcast ptr null to ptr addrspace(1)
  ret void
}

define void @bitcast_pointer_lanes() {
  %x = bitcast <2 x ptr> undef to ptr
  ret void
}

@nested = global { i128 } { i128 trunc (i64 ptrtoint (ptr @nested to i64) to i128) }
