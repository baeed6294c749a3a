; RUN: irpad opt -strip-debug
; RUN: irpad opt -passes=strip-metadata
declare void @llvm.dbg.value(metadata, metadata, metadata)

define spir_kernel void @k(i32* %p) !dbg !3 !kernel_arg_type !9 !reqd_work_group_size !10 {
entry:
  br label %loop
loop:
  %x = load i32, i32* %p, !dbg !4, !range !6, !igc.hint !9
  call void @llvm.dbg.value(metadata i32 %x, metadata !5, metadata !DIExpression()), !dbg !4
  br label %loop, !llvm.loop !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !11}
!IGCMetadata = !{!9, !12}
!units = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !{i32 0, i32 4}
!7 = distinct !{!7, !4, !8}
!8 = !{!"llvm.loop.mustprogress"}
!9 = !{!"int*"}
!10 = !{i32 8, i32 1, i32 1}
!11 = !{i32 1, !"wchar_size", i32 4}
!12 = !{!0, !"unit"}
