; RUN: irpad opt -passes=sroa
; Each partition is a fragment. The volatile one stays in memory, and so declared.
define i32 @f(i32 %x) !dbg !3 {
  %s = alloca [3 x i32]
    #dbg_declare(ptr %s, !5, !DIExpression(), !7)
  store i32 %x, ptr %s
  %second = getelementptr i32, ptr %s, i32 1
  store i32 2, ptr %second
  %third = getelementptr i32, ptr %s, i32 2
  store volatile i32 3, ptr %third
  %r = load i32, ptr %s
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "s", scope: !3, type: !6)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: 96)
!7 = !DILocation(line: 1, scope: !3)
