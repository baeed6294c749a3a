; What LLVM 14 has and LLVM 22 does not.
%list = type { %node*, void (%list*)* }
%node = type { %list, i32 }

@table = constant { [2 x i8*] } zeroinitializer
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@weak = extern_weak global i32
@chosen = global i64 select (i1 icmp eq (i32* @weak, i32* null), i64 udiv exact (i64 ptrtoint (i32* @weak to i64), i64 3), i64 1)
@negated = global float fneg (float uitofp (i32 ptrtoint (i32* @weak to i32) to float))
@lane = global i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (i32* @weak to i64) to <2 x i32>), i32 1)
@alias = alias i8, i8* bitcast (i8*** @slot to i8*)

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare webkit_jscc x86_mmx @old(%node* nocapture byval(%node)) argmemonly readonly uwtable

define i32 @f(%node* %n, i32 addrspace(1)* %p) !dbg !3 {
  %a = alloca %list
  call void @llvm.dbg.value(metadata i32 %x, metadata !5, metadata !DIExpression()), !dbg !6
  %field = getelementptr inbounds %node, %node* %n, i64 0, i32 1
  %x = load i32, i32* %field
  call void @llvm.dbg.value(metadata !DIArgList(i32 %x, i32 2), metadata !5, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul)), !dbg !6
  %y = atomicrmw add i32 addrspace(1)* %p, i32 %x monotonic
  %v = add <vscale x 1 x i8> shufflevector (<vscale x 1 x i8> insertelement (<vscale x 1 x i8> poison, i8 1, i32 0), <vscale x 1 x i8> poison, <vscale x 1 x i32> zeroinitializer), undef
  callbr void asm "", "i"(i8* blockaddress(@f, %other)) to label %done [label %other]
other:
  br label %done
done:
  ret i32 %y
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!2}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DIFile(filename: "a.cl", directory: "/")
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!3 = distinct !DISubprogram(name: "f", type: !4, spFlags: DISPFlagDefinition, unit: !2)
!4 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !{})
!5 = !DILocalVariable(name: "x", scope: !3, type: !7)
!6 = !DILocation(line: 1, column: 2, scope: !3)
!7 = !DICompositeType(tag: DW_TAG_structure_type, size: 64, offset: 8, elements: !{!8})
!8 = !DIDerivedType(tag: DW_TAG_member, scope: !7, baseType: !9, size: 32, offset: 32)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
