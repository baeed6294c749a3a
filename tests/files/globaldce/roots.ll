; RUN: irpad opt -passes='globaldce<remarks>'
$group = comdat any
$lonely = comdat any
@llvm.used = appending global [1 x ptr] [ptr @pinned], section "llvm.metadata"
@pinned = internal global i8 0
@companion = linkonce_odr global i8 0, comdat($group)
@described = internal global i8 0

define linkonce_odr void @group() comdat {
  ret void
}

define linkonce_odr void @lonely() comdat {
  ret void
}

define weak void @may_be_wanted() {
  call void @group()
  ret void
}

!notes = !{!0}
!0 = !{ptr @described}
