; RUN: irpad opt
; LLVM 3.7's debug info comes out as LLVM 14's.
@g = common global i32 0, align 4
define i32 @f(i32 %x) {
  call void @llvm.dbg.value(metadata i32 %x, i64 0, metadata !9, metadata !14), !dbg !15
  ret i32 %x, !dbg !15
}
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)
!llvm.dbg.cu = !{!0}
!other = !{!2}
!2 = !{!"_ZTS1S"}
!llvm.module.flags = !{!12}
!0 = !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "clang version 3.7.0", isOptimized: true, runtimeVersion: 0, emissionKind: 1, retainedTypes: !{!13}, subprograms: !3, globals: !10)
!1 = !DIFile(filename: "a.c", directory: "")
!3 = !{!4}
!4 = !DISubprogram(name: "f", scope: !1, file: !1, line: 1, type: !5, isLocal: false, isDefinition: true, scopeLine: 1, flags: DIFlagPrototyped, isOptimized: true, function: i32 (i32)* @f, variables: !8)
!5 = !DISubroutineType(types: !6)
!6 = !{!7, !7}
!7 = !DIBasicType(name: "int", size: 32, align: 32, encoding: DW_ATE_signed)
!8 = !{!9}
!9 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "x", arg: 1, scope: !4, file: !1, line: 1, type: !7)
!10 = !{!11}
!11 = !DIGlobalVariable(name: "g", scope: !0, file: !1, line: 1, type: !"_ZTS1S", isLocal: false, isDefinition: true, variable: i32* @g)
!12 = !{i32 2, !"Debug Info Version", i32 3}
!13 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: 32, identifier: "_ZTS1S")
!14 = !DIExpression(DW_OP_bit_piece, 0, 16)
!15 = !DILocation(line: 1, column: 11, scope: !4)
