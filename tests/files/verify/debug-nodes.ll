; RUN: irpad opt -disable-output
; Faults in debug info are errors where LLVM cannot drop it.

!100 = !DIFile(filename: "a.c", directory: "/")

!0 = !DICompileUnit(language: DW_LANG_C, file: !100)
!1 = distinct !DICompileUnit(file: !100)
!2 = !DISubprogram(name: "f", spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "b.c", directory: "/", checksum: "00")
!4 = !DIEnumerator(name: "e", value: -1, isUnsigned: true)

!kept = !{!5}
!5 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !100)

!kept = !{!6}
!6 = !DINamespace(scope: !{})

!kept = !{!7}
!7 = !DISubroutineType(types: !100)

!kept = !{!8}
!8 = !DISubroutineType(types: !{null, !100})

!kept = !{!9}
!9 = !DIBasicType(tag: DW_TAG_member)

!kept = !{!10}
!10 = !DIDerivedType(tag: DW_TAG_typedef, baseType: null, dwarfAddressSpace: 1)

!kept = !{!11}
!11 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition)

!kept = !{!12}
!12 = !DISubrange(count: 1, upperBound: 2)

!kept = !{!13}
!13 = distinct !DIGlobalVariable(name: "g")

!kept = !{!14}
!14 = !DISubroutineType(flags: DIFlagLValueReference|DIFlagRValueReference, types: null)

!kept = !{!15}
!15 = !DIFile(filename: "c.c", directory: "/", checksumkind: CSK_MD5, checksum: "00")

!kept = !{!16}
!16 = !DIExpression(DW_OP_plus_uconst)

!kept = !{!17}
!17 = !DIExpression(DW_OP_LLVM_fragment, 0, 8, DW_OP_deref)

!kept = !{!18}
!18 = !DIExpression(DW_OP_stack_value, DW_OP_deref)

!kept = !{!19}
!19 = !DIExpression(1)

!kept = !{!20}
!20 = !DICompositeType(tag: DW_TAG_union_type, dataLocation: !DIExpression())
