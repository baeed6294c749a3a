; RUN: irpad opt -passes=expand-large-integers,igc-verify<strict> -disable-output

define void @atomic(ptr %p) {
  store atomic i128 1, ptr %p seq_cst, align 16
  ret void
}
