; RUN: irpad opt -passes=expand-large-integers

define void @f(ptr %p) !dbg !3 {
  %x = load i128, ptr %p, align 8, !dbg !7, !range !8, !nontemporal !9
    #dbg_value(i128 %x, !5, !DIExpression(), !7)
  %y = xor i128 %x, -1, !dbg !7
    #dbg_value(i128 %y, !5, !DIExpression(DW_OP_not, DW_OP_stack_value), !7)
  store i128 %y, ptr %p, align 8, !dbg !7
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "wide.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "x", scope: !3, type: !6)
!6 = !DIBasicType(name: "__int128", size: 128, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
!8 = !{i128 0, i128 100}
!9 = !{i32 1}
