; RUN: irpad opt -passes=expand-large-integers,promote-integers,igc-verify<strict>

define i1 @top_chunk(ptr %p) {
  %x = load i83, ptr %p, align 8
  %next = add i83 %x, 1
  store i83 %next, ptr %p, align 8
  %negative = icmp slt i83 %next, 0
  ret i1 %negative
}
