; RUN: irpad opt -passes=loop-idiom

define void @downwards(i8* %p, i8 %byte) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 5, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i8, i8* %p, i64 %i
  store i8 %byte, i8* %slot
  %next = add i64 %i, -1
  %more = icmp sgt i64 %next, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The two may overlap, and the second store leaves gaps.
define void @stays(i8* %to, i8* %from, i8* noalias %sparse) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i8, i8* %from, i64 %i
  %target = getelementptr inbounds i8, i8* %to, i64 %i
  %x = load i8, i8* %source
  store i8 %x, i8* %target
  %even = shl i64 %i, 1
  %slot = getelementptr inbounds i8, i8* %sparse, i64 %even
  store i8 0, i8* %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The inner loop becomes a memset, and then the outer one.
define void @rows([2 x i16]* %p) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %slot = getelementptr inbounds [2 x i16], [2 x i16]* %p, i64 %i, i64 %j
  store i16 0, i16* %slot
  %j.next = add i64 %j, 1
  %j.more = icmp ult i64 %j.next, 2
  br i1 %j.more, label %inner, label %latch
latch:
  %i.next = add i64 %i, 1
  %i.more = icmp ult i64 %i.next, 3
  br i1 %i.more, label %outer, label %exit
exit:
  ret void
}
