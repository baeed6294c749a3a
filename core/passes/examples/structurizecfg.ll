; RUN: irpad opt -passes=structurizecfg
; The two sides now run one after the other, each under a test of its own, as on a GPU.
define i32 @step(i32 %n, i1 %is_even) {
entry:
  br i1 %is_even, label %even, label %odd

even:
  %half = lshr i32 %n, 1
  br label %join

odd:
  %triple = mul i32 %n, 3
  br label %join

join:
  %next = phi i32 [ %half, %even ], [ %triple, %odd ]
  ret i32 %next
}
