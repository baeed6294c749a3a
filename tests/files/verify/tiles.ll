; RUN: irpad opt -passes=mem2reg,instcombine,simplifycfg
; LLVM refuses a constant tile in a call, and the zero of most target types.
define void @copy_tile(ptr %from, ptr %to, i16 %rows) {
  %t = call x86_amx @llvm.x86.tileloadd64.internal(i16 %rows, i16 64, ptr %from, i64 64)
  call void @llvm.x86.tilestored64.internal(i16 %rows, i16 64, ptr %to, i64 64, x86_amx %t)
  ret void
}

define void @constant_tile(ptr %to) {
entry:
  br label %next
next:
  %t = phi x86_amx [ undef, %entry ]
  call void @llvm.x86.tilestored64.internal(i16 1, i16 64, ptr %to, i64 64, x86_amx %t)
  ret void
}

define target("spirv.Image") @no_zero() {
  %h = extractvalue { i8, target("spirv.Image") } zeroinitializer, 1
  ret target("spirv.Image") %h
}

declare x86_amx @llvm.x86.tileloadd64.internal(i16, i16, ptr, i64)
declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)
