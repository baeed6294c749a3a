; Arithmetic and branches on registers: the steps of the Collatz sequences from 1 to 20,000.
define i32 @main() {
entry:
  br label %number
number:
  %start = phi i64 [ 1, %entry ], [ %next, %done ]
  %total = phi i32 [ 0, %entry ], [ %steps, %done ]
  br label %test
test:
  %n = phi i64 [ %start, %number ], [ %following, %step ]
  %steps = phi i32 [ %total, %number ], [ %more, %step ]
  %is.one = icmp eq i64 %n, 1
  br i1 %is.one, label %done, label %step
step:
  %is.odd = trunc i64 %n to i1
  %half = lshr i64 %n, 1
  %triple = mul nuw i64 %n, 3
  %up = add nuw i64 %triple, 1
  %following = select i1 %is.odd, i64 %up, i64 %half
  %more = add nsw i32 %steps, 1
  br label %test
done:
  %next = add i64 %start, 1
  %goes.on = icmp ule i64 %next, 20000
  br i1 %goes.on, label %number, label %exit
exit:
  ret i32 %steps
}
