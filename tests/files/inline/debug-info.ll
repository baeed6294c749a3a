; RUN: irpad opt -passes=inline
define internal i32 @twice(i32 %x) !dbg !4 {
    #dbg_value(i32 %x, !6, !DIExpression(), !7)
  %sum = add i32 %x, %x, !dbg !7
  ret i32 %sum, !dbg !7
}

define internal i32 @fourfold(i32 %x) !dbg !8 {
  %a = call i32 @twice(i32 %x), !dbg !9
  %b = call i32 @twice(i32 %a), !dbg !9
  ret i32 %b, !dbg !9
}

define i32 @with_info(i32 %x) !dbg !10 {
  %y = call i32 @fourfold(i32 %x), !dbg !11
  ret i32 %y, !dbg !11
}

define i32 @without_info(i32 %x) {
  %y = call i32 @twice(i32 %x)
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "twice", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", arg: 1, scope: !4, type: !5)
!7 = !DILocation(line: 1, scope: !4)
!8 = distinct !DISubprogram(name: "fourfold", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocation(line: 2, scope: !8)
!10 = distinct !DISubprogram(name: "with_info", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocation(line: 3, scope: !10)
