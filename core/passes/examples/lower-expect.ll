; RUN: irpad opt -passes=lower-expect
; The call goes, and the branch gets weights that make %fail the rare side.
declare i1 @llvm.expect.i1(i1, i1)
declare void @report()

define void @check(i32 %status) {
entry:
  %bad = icmp slt i32 %status, 0
  %hint = call i1 @llvm.expect.i1(i1 %bad, i1 false)
  br i1 %hint, label %fail, label %done

fail:
  call void @report()
  br label %done

done:
  ret void
}
