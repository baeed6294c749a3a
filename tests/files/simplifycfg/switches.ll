; RUN: irpad opt -passes=simplifycfg
; Switches are formed and pruned, with typed pointers.

define i32 @phi_tells_links_apart(i32 %x, i32* %p) {
entry:
  %one = icmp eq i32 %x, 1
  br i1 %one, label %done, label %second
second:
  switch i32 %x, label %other [
    i32 1, label %other
    i32 2, label %done
  ]
other:
  %loaded = load i32, i32* %p
  br label %done
done:
  %r = phi i32 [ 10, %entry ], [ 20, %second ], [ %loaded, %other ]
  ret i32 %r
}

define void @neither(i128 %x, i32* %p) {
entry:
  %a = icmp ne i128 %x, 1
  %b = icmp ne i128 %x, 18446744073709551616
  %both = select i1 %a, i1 %b, i1 false
  br i1 %both, label %then, label %done
then:
  store i32 0, i32* %p
  br label %done
done:
  ret void
}

define void @impossible_and_covered(i32 %x, i32* %p) {
entry:
  %bit = and i32 %x, 2
  switch i32 %bit, label %never [
    i32 0, label %then
    i32 1, label %never
    i32 2, label %done
  ]
never:
  store i32 9, i32* %p
  br label %done
then:
  store i32 0, i32* %p
  br label %done
done:
  ret void
}

define void @on_select(i1 %c, i32* %p) {
entry:
  %x = select i1 %c, i32 1, i32 5
  switch i32 %x, label %done [
    i32 1, label %then
    i32 4, label %then
  ]
then:
  store i32 0, i32* %p
  br label %done
done:
  ret void
}
