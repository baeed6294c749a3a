; RUN: irpad opt -passes=simplifycfg
; Nothing here may change.

@g = extern_weak global i8
@label = global i8* blockaddress(@addressed, %next)

declare i32 @ballot(i32) convergent nounwind readnone speculatable willreturn
declare i32 @stop() noreturn

define i32 @convergent(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %done
then:
  %votes = call i32 @ballot(i32 %x)
  br label %done
done:
  %r = phi i32 [ %votes, %then ], [ 0, %entry ]
  ret i32 %r
}

define i32 @may_fault(i1 %c, i32* %p, i32 %x) {
entry:
  br i1 %c, label %load, label %divide
load:
  %loaded = load i32, i32* %p
  ret i32 %loaded
divide:
  %quotient = udiv i32 1, %x
  ret i32 %quotient
}

define i32 @constant_may_trap(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  ret i32 udiv (i32 1, i32 ptrtoint (i8* @g to i32))
else:
  ret i32 0
}

define i32 @predictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %rare, label %done, !prof !{!"branch_weights", i32 1, i32 2000}
rare:
  %square = mul i32 %x, %x
  br label %done
done:
  %r = phi i32 [ %square, %rare ], [ 0, %entry ]
  ret i32 %r
}

define i32 @must_return() {
  %r = musttail call i32 @stop()
  ret i32 %r
}

define void @null_is_local_memory() {
  store i32 0, i32 addrspace(3)* null
  ret void
}

define void @addressed() {
entry:
  br label %next
next:
  ret void
}

define void @unoptimised() noinline optnone {
entry:
  br label %next
next:
  ret void
}
