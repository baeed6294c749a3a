@g = global i32 0, !dbg !20

define void @f(i32 %x) !dbg !3 {
  %p = alloca i32, !DIAssignID !40
  #dbg_assign(i32 %x, !41, !DIExpression(), !40, ptr %p, !DIExpression(DW_OP_plus_uconst, 4), !43)
  #dbg_declare(ptr %p, !41, !DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 8), !43)
  #dbg_declare_value(i32 %x, !41, !DIExpression(), !43)
  #dbg_value(i32 %y, !41, !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_lit0, DW_OP_or, DW_OP_stack_value), !43)
  #dbg_value(!DIArgList(i32 %x, i32 1), !41, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !43)
  #dbg_label(!42, !43)
  %y = add i32 %x, 1, !dbg !44
  #dbg_value(i32 %y, !41, !DIExpression(), !43)
  #dbg_value(i32 poison, !41, !DIExpression(), !43)
  store i32 %y, ptr %p, !dbg !44
  ret void, !dbg !43
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!2}
!others = !{!4, !5, !6, !7, !8, !9, !10, !11, !12, !13, !14, !15, !16, !17, !18, !19, !22, !23, !24, !25, !26, !27, !28, !29, !30}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "")
!2 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 199901, file: !1, producer: "p", isOptimized: true, flags: "-g", runtimeVersion: 2, splitDebugFilename: "a.dwo", emissionKind: FullDebug, globals: !{!20}, macros: !{!23}, dwoId: 7, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: Apple, rangesBaseAddress: true, sysroot: "/", sdk: "s")
!3 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !1, file: !1, line: 1, type: !4, scopeLine: 2, containingType: !8, virtualIndex: 0, thisAdjustment: -8, flags: DIFlagProtected | DIFlagPrototyped, spFlags: DISPFlagVirtual | DISPFlagDefinition, unit: !2, templateParams: !{!17}, retainedNodes: !{!41}, thrownTypes: !{!5}, annotations: !{}, targetFuncName: "t", keyInstructions: true)
!4 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_LLVM_DeviceKernel, types: !{null, !5})
!5 = !DIBasicType(name: "int", size: 32, align: 16, dataSize: 17, encoding: DW_ATE_signed, num_extra_inhabitants: 3, flags: DIFlagBigEndian)
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "p", scope: !1, file: !1, line: 3, baseType: null, size: 64, align: 8, offset: 16, dwarfAddressSpace: 0, annotations: !{})
!7 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !6, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 256, ptrAuthIsaPointer: true)
!8 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "C", file: !1, line: 4, size: !DIExpression(DW_OP_constu, 8), flags: DIFlagVirtualInheritance, elements: !{}, runtimeLang: DW_LANG_Swift, vtableHolder: !8, identifier: "_C", num_extra_inhabitants: 1, specification: !9)
!9 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !5, elements: !{!11, !12}, enumKind: DW_APPLE_ENUM_KIND_Closed)
!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, elements: !{!13, !14}, dataLocation: !DIExpression(), associated: !DIExpression(DW_OP_constu, 1), allocated: !DIExpression(DW_OP_constu, 2), rank: 0, bitStride: i32 4)
!11 = !DIEnumerator(name: "low", value: -5)
!12 = !DIEnumerator(name: "high", value: 36893488147419103232, isUnsigned: true)
!13 = !DISubrange(count: 0, lowerBound: -2, stride: !DIExpression())
!14 = !DIGenericSubrange(lowerBound: -2, upperBound: !21, stride: 1)
!15 = !DISubrangeType(name: "r", file: !1, line: 5, scope: !1, baseType: !5, size: 8, align: 16, lowerBound: 0, upperBound: 2, stride: 3, bias: -4)
!16 = !DIFixedPointType(name: "q", size: 32, encoding: DW_ATE_unsigned_fixed, kind: Rational, numerator: 107, denominator: 7)
!17 = !DITemplateTypeParameter(name: "T", type: !5, defaulted: true)
!18 = !DITemplateValueParameter(name: "N", type: !5, value: i32 3)
!19 = !DIStringType(name: "s", stringLength: !21, stringLengthExpression: !DIExpression(), stringLocationExpression: !DIExpression(DW_OP_deref), size: 8, encoding: DW_ATE_UTF)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "g", linkageName: "_g", scope: !24, file: !1, line: 6, type: !5, isLocal: true, isDefinition: false, templateParams: !{}, align: 32)
!22 = !DIMacro(type: DW_MACINFO_define, line: 7, name: "M", value: "1")
!23 = !DIMacroFile(line: 8, file: !1, nodes: !{!22})
!24 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!25 = !DIModule(scope: !1, name: "m", configMacros: "-DM", includePath: "i", apinotes: "a", file: !1, line: 9, isDecl: true)
!26 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "i", scope: !2, entity: !25, file: !1, line: 10, elements: !{})
!27 = !DICommonBlock(scope: !3, declaration: !21, name: "c", file: !1, line: 11)
!28 = !DIObjCProperty(name: "o", file: !1, line: 12, setter: "setO:", getter: "o", attributes: 5, type: !5)
!29 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!1, null})
!30 = !DIFixedPointType(name: "b", size: 8, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!40 = distinct !DIAssignID()
!41 = !DILocalVariable(name: "x", arg: 1, scope: !3, file: !1, line: 13, type: !5, flags: DIFlagArtificial, align: 64)
!42 = !DILabel(scope: !3, name: "l", file: !1, line: 14, column: 2, isArtificial: true, coroSuspendIdx: 0)
!43 = !DILocation(line: 0, scope: !45)
!44 = !DILocation(line: 15, column: 3, scope: !46, inlinedAt: !47, isImplicitCode: true, atomGroup: 4, atomRank: 2)
!45 = distinct !DILexicalBlock(scope: !3, file: !1, line: 16, column: 1)
!46 = !DILexicalBlockFile(scope: !45, file: !1, discriminator: 0)
!47 = distinct !DILocation(line: 17, scope: !3)
