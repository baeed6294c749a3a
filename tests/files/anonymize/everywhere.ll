; RUN: irpad opt -passes=anonymize
; RUN: irpad opt -passes='anonymize<keep-strings>'
; No word with "secret" in it may stay. The option keeps the string and the assembly with its symbol.
source_filename = "/home/secret/secret.c"

%struct.secret = type { i32, %struct.secret* }
%opencl.image2d_ro_t = type opaque

$secret_inline = comdat any
$secret_group = comdat any

@secret_text = private constant [7 x i8] c"secret\00", section ".rodata.secret_text"
@f1 = global i32 0, section "__DATA,__secret", comdat($secret_group), !secret.kind !8
@secret_label = global i8* blockaddress(@secret_inline, %secret_block), partition "secret" #1
@named_by_assembly = global i32 0
@secret_alias = alias i32, i32* @f1

define linkonce_odr void @secret_inline(%struct.secret* %secret_argument) #0 comdat !dbg !3 {
  call void @llvm.dbg.value(metadata %struct.secret* %secret_argument, metadata !5, metadata !DIExpression()), !dbg !6
  br label %secret_block

secret_block:
  %secret_copy = call %struct.secret* @llvm.ssa.copy.p0s_struct.secrets(%struct.secret* %secret_argument)
  %is = call i1 @llvm.type.test(i8* null, metadata !"_ZTS6secret")
  %sum = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %size = call i64 @strlen(i8* "secret-parameter" null) "secret-call"="secret value"
  call void @_Z3maxP6secret(%struct.secret* %secret_copy), !secret.kind !8
  call void asm sideeffect "incl named_by_assembly; f1", ""()
  br label %secret_block, !llvm.loop !9
}

define i8 @src_secret(i8 %x) {
  ret i8 %x
}

define i8 @tgt_secret(i8 %x) {
  ret i8 %x
}

declare i64 @strlen(i8*)
declare void @_Z3maxP6secret(%struct.secret*)
declare i32 @_Z15get_image_width14ocl_image2d_ro(%opencl.image2d_ro_t*)
declare %struct.secret* @llvm.ssa.copy.p0s_struct.secrets(%struct.secret*)
declare i1 @llvm.type.test(i8*, metadata)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

attributes #0 = { strictfp "frame-pointer"="all" "secret-key"="secret value" }
attributes #1 = { "bss-section"="secret" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!secret.list = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "secret cc", flags: "-Dsecret", emissionKind: FullDebug)
!1 = !DIFile(filename: "secret.c", directory: "/home/secret", checksumkind: CSK_MD5, checksum: "0123456789abcdef0123456789abcdef", source: "int secret;")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "secret_inline", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "secret_argument", scope: !3, type: !7)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DIBasicType(name: "long", size: 64)
!8 = !{!"_ZTS6secret", !"secret.c"}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.unroll.disable"}
