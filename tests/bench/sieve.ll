; Loads and stores: the number of primes below 500,000.
@composite = global [500000 x i8] zeroinitializer

define i32 @main() {
entry:
  %count = alloca i32
  store i32 0, ptr %count
  br label %candidate
candidate:
  %n = phi i64 [ 2, %entry ], [ %next, %done ]
  %own = getelementptr inbounds [500000 x i8], ptr @composite, i64 0, i64 %n
  %mark = load i8, ptr %own
  %is.prime = icmp eq i8 %mark, 0
  br i1 %is.prime, label %prime, label %done
prime:
  %old = load i32, ptr %count
  %new = add nsw i32 %old, 1
  store i32 %new, ptr %count
  br label %strike
strike:
  %multiple = phi i64 [ %n, %prime ], [ %further, %strike ]
  %at = getelementptr inbounds i8, ptr @composite, i64 %multiple
  store i8 1, ptr %at
  %further = add nsw i64 %multiple, %n
  %is.inside = icmp slt i64 %further, 500000
  br i1 %is.inside, label %strike, label %done
done:
  %next = add nsw i64 %n, 1
  %goes.on = icmp slt i64 %next, 500000
  br i1 %goes.on, label %candidate, label %exit
exit:
  %result = load i32, ptr %count
  ret i32 %result
}
