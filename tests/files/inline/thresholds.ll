; RUN: irpad opt -passes='inline<threshold=60;remarks>'
; opt 22 leaves the same calls, with -inline-threshold=60 and require<profile-summary> before the pass.
target triple = "x86_64-unknown-linux-gnu"

declare void @sink(i32)

define void @straight(i32 %x) {
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  ret void
}

define void @branching(i32 %x, i1 %c) {
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  br i1 %c, label %more, label %end
more:
  call void @sink(i32 %x)
  br label %end
end:
  ret void
}

define void @with_sse2() "target-features"="+sse2" {
  ret void
}

define void @with_avx2() "target-features"="+avx2" {
  ret void
}

; Code without a branch may cost half as much again.
define void @usual(i32 %x, i1 %c) {
  call void @straight(i32 %x)
  call void @branching(i32 %x, i1 %c)
  call void @branching(i32 %x, i1 true)
  call void @with_sse2()
  call void @with_avx2()
  ret void
}

define void @unlikely(i32 %x, i1 %c, i1 %d) {
  br i1 %c, label %rare, label %next, !prof !0
rare:
  call void @straight(i32 %x)
  br label %next
next:
  br i1 %d, label %failing, label %end
failing:
  call void @straight(i32 %x)
  unreachable
end:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
