; RUN: irpad opt -passes=strip-debug
; The debug record, the locations and all that they refer to go.
define i32 @next(i32 %x) !dbg !3 {
entry:
    #dbg_value(i32 %x, !4, !DIExpression(), !5)
  %sum = add i32 %x, 1, !dbg !5
  ret i32 %sum, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "next.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "next", unit: !0)
!4 = !DILocalVariable(name: "x", arg: 1, scope: !3)
!5 = !DILocation(line: 2, scope: !3)
