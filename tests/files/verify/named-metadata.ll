; RUN: irpad opt -disable-output
; Module flags and identification.

!llvm.ident = !{!0}
!0 = !{i32 1}

!llvm.module.flags = !{!1}
!1 = !{i32 1, !"short"}

!llvm.module.flags = !{!2}
!2 = !{i32 9, !"behaviour", i32 1}

!llvm.module.flags = !{!3}
!3 = !{i32 1, i32 1, i32 1}

!llvm.module.flags = !{!4}
!4 = !{i32 5, !"append", i32 1}

!llvm.module.flags = !{!5}
!5 = !{i32 7, !"max", !"one"}

!llvm.module.flags = !{!6}
!6 = !{i32 3, !"require", i32 1}

!llvm.module.flags = !{!7, !8}
!7 = !{i32 1, !"twice", i32 1}
!8 = !{i32 1, !"twice", i32 2}

!llvm.module.flags = !{!9}
!9 = !{i32 3, !"needs", !{!"absent", i32 1}}
