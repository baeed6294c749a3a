; RUN: irpad opt -passes=simplifycfg
; The two tests become one condition and the diamond a select. The constant
; branch goes, and with it the block that it never took.

declare void @log(i32)

define i32 @distance(i32 %x, i32 %limit) {
entry:
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %check, label %outside

check:
  %below = icmp slt i32 %x, %limit
  br i1 %below, label %inside, label %outside

inside:
  %left = sub i32 %limit, %x
  br label %join

outside:
  br label %join

join:
  %r = phi i32 [ %left, %inside ], [ 0, %outside ]
  br i1 false, label %trace, label %done

trace:
  call void @log(i32 %r)
  br label %done

done:
  ret i32 %r
}
