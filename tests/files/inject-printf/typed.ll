; RUN: irpad opt -passes=inject-printf<loads>
; A printf of another type is called through a cast, and the call has the access's location.
declare i32 @printf(i8*, ...)

define void @f(<2 x float> addrspace(1)* %p) !dbg !3 {
  %x = load <2 x float>, <2 x float> addrspace(1)* %p, !dbg !4
  store <2 x float> %x, <2 x float> addrspace(1)* %p
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
