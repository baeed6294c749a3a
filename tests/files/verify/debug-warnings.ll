; RUN: irpad opt -disable-output
; LLVM drops faulty debug info and goes on, so these only warn.

!llvm.module.flags = !{!100}
!llvm.dbg.cu = !{!102}
!100 = !{i32 2, !"Debug Info Version", i32 3}
!101 = !DIFile(filename: "a.c", directory: "/")
!102 = distinct !DICompileUnit(language: DW_LANG_C, file: !101)
!103 = distinct !DISubprogram(name: "callee", unit: !102)
declare void @llvm.dbg.value(metadata, metadata, metadata)
define void @callee() !dbg !103 {
  ret void
}

@variable = global i8 0, !dbg !101
!llvm.dbg.cu = !{!101}

define void @not_a_subprogram() !dbg !101 {
  ret void
}

define void @shared_subprogram() !dbg !103 {
  ret void
}

define void @unlisted_unit() !dbg !0 {
  ret void
}
!0 = distinct !DISubprogram(name: "f", unit: !1)
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !101)

define void @foreign_location() !dbg !2 {
  ret void, !dbg !DILocation(scope: !103)
}
!2 = distinct !DISubprogram(name: "f", unit: !102)

define void @call_without_location() !dbg !3 {
  call void @callee()
  ret void
}
!3 = distinct !DISubprogram(name: "f", unit: !102)

define void @not_a_location() {
  ret void, !dbg !101
}

define void @location_in_a_file() {
  ret void, !dbg !DILocation(scope: !101)
}

define void @value_without_location() {
  call void @llvm.dbg.value(metadata i8 1, metadata !DILocalVariable(scope: !103), metadata !DIExpression())
  ret void
}

define void @value_of_a_file() {
  call void @llvm.dbg.value(metadata i8 1, metadata !101, metadata !DIExpression()), !dbg !DILocation(scope: !103)
  ret void
}

define void @foreign_variable() !dbg !4 {
  call void @llvm.dbg.value(metadata i8 1, metadata !DILocalVariable(scope: !103), metadata !DIExpression()), !dbg !DILocation(scope: !4)
  ret void
}
!4 = distinct !DISubprogram(name: "f", unit: !102)
