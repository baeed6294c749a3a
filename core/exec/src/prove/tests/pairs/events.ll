; Unwinding, inline assembly, and volatile and atomic accesses.

@type = external constant ptr
declare i32 @personality(...)
declare void @g()
declare void @release() nounwind

define void @cleans(ptr %p) personality ptr @personality {
  invoke void @g() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @release()
  br label %leave
leave:
  resume { ptr, i32 } %e
done:
  ret void
}

define void @cleans.proved(ptr %p) personality ptr @personality {
  invoke void @g() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @release()
  resume { ptr, i32 } %e
done:
  ret void
}

define void @cleans.suspect.no_cleanup(ptr %p) personality ptr @personality {
  call void @g()
  ret void
}

define void @cleans.suspect.swallows(ptr %p) personality ptr @personality {
  invoke void @g() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @release()
  ret void
done:
  ret void
}

define void @passes_on() personality ptr @personality {
  invoke void @g() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}

define void @passes_on.proved() {
  call void @g()
  ret void
}

define void @passes_on.suspect() nounwind {
  call void @g()
  ret void
}

define void @overwritten(ptr %p) {
  store i8 1, ptr %p
  call void @g() memory(inaccessiblemem: readwrite)
  store i8 2, ptr %p
  ret void
}

define void @overwritten.suspect.seen_by_a_handler(ptr %p) {
  call void @g() memory(inaccessiblemem: readwrite)
  store i8 2, ptr %p
  ret void
}

define void @dead(ptr dead_on_unwind dereferenceable(1) %p) {
  store i8 1, ptr %p
  call void @g() memory(inaccessiblemem: readwrite) nofree
  store i8 2, ptr %p
  ret void
}

define void @dead.proved(ptr dead_on_unwind dereferenceable(1) %p) {
  call void @g() memory(inaccessiblemem: readwrite) nofree
  store i8 2, ptr %p
  ret void
}

define i32 @device(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @device.proved(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %r = add i32 %b, %a
  ret i32 %r
}

define i32 @device.suspect(ptr %p) {
  %a = load volatile i32, ptr %p
  %r = add i32 %a, %a
  ret i32 %r
}

define void @publish(ptr %data, ptr %flag) {
  store i32 1, ptr %data
  store atomic i32 1, ptr %flag release, align 4
  ret void
}

define void @publish.suspect.relaxed(ptr %data, ptr %flag) {
  store i32 1, ptr %data
  store atomic i32 1, ptr %flag monotonic, align 4
  ret void
}

define void @publish.suspect.too_early(ptr %data, ptr %flag) {
  store atomic i32 1, ptr %flag release, align 4
  store i32 1, ptr %data
  ret void
}

define i32 @assembly(i32 %x) {
  %y = add i32 %x, %x
  %r = call i32 asm sideeffect "inc $0", "=r,0"(i32 %y)
  ret i32 %r
}

define i32 @assembly.proved(i32 %x) {
  %y = shl i32 %x, 1
  %r = call i32 asm sideeffect "inc $0", "=r,0"(i32 %y)
  ret i32 %r
}

define i32 @assembly.suspect(i32 %x) {
  %y = shl i32 %x, 1
  %r = call i32 asm sideeffect "dec $0", "=r,0"(i32 %y)
  ret i32 %r
}
