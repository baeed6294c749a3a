; RUN: irpad opt -disable-output
; Without its version, LLVM reads no debug info.

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: "/"))
