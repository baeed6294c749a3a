; RUN: irpad opt -passes=mem2reg
; Lifetime markers go with their bitcast, and the declaration becomes values.
define i32 @f(i1 %c) !dbg !3 {
entry:
  %x = alloca i32
  %bytes = bitcast i32* %x to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  call void @llvm.dbg.declare(metadata i32* %x, metadata !5, metadata !DIExpression()), !dbg !7
  store i32 1, i32* %x
  br i1 %c, label %then, label %join
then:
  store i32 2, i32* %x
  br label %join
join:
  %r = load i32, i32* %x
  call void @llvm.lifetime.end.p0i8(i64 4, i8* %bytes)
  ret i32 %r
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 1, scope: !3)
