; RUN: irpad opt -passes=inject-printf
; RUN: irpad opt --inject-printf -regkey InjectPrintfFlag=2 -S
; RUN: irpad opt -passes=inject-printf<none>
%S = type { i32 }

define void @f(ptr addrspace(1) %p, ptr %q) {
  %x = load atomic volatile i32, ptr addrspace(1) %p monotonic, align 4
  store %S zeroinitializer, ptr %q
  %old = atomicrmw add ptr %q, i32 1 monotonic
  ret void
}

define void @empty() {
  ret void
}
