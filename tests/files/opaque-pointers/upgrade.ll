; RUN: irpad opt -passes=opaque-pointers
%node = type { %node*, [2 x i8 addrspace(1)*], x86_mmx }
@text = constant [2 x i8] c"a\00"
@first = global i8* getelementptr ([2 x i8], [2 x i8]* @text, i32 0, i32 0)
@folded = global i32 udiv (i32 7, i32 2)

declare void @llvm.memcpy.p0i8.p1i8.i32(i8* nocapture, i8 addrspace(1)* nocapture, i32, i32, i1) argmemonly nounwind
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare i32 @llvm.ctlz.i32(i32)
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare i32 @reads(%node* nocapture readonly byval(%node)) argmemonly readonly nounwind

define i1 @f(i8 addrspace(1)* %from, i32 %n) !dbg !3 {
entry:
  %slot = alloca %node
  %bytes = bitcast %node* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 32, i8* %bytes)
  call void @llvm.memcpy.p0i8.p1i8.i32(i8* %bytes, i8 addrspace(1)* %from, i32 8, i32 4, i1 false)
  %zeros = call i32 @llvm.ctlz.i32(i32 %n)
  call void @llvm.dbg.value(metadata i32 %zeros, metadata !5, metadata !DIExpression()), !dbg !4
  %read = call i32 @reads(%node* byval(%node) %slot) readnone
  br label %exit
exit:
  %same = phi i1 [ icmp eq (i8** @first, i8** bitcast (i32* @folded to i8**)), %entry ]
  ret i1 %same
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DILocalVariable(name: "zeros", scope: !3)
