; RUN: irpad opt -passes=simplifycfg
; Known branches, threading, returns and dead ends.

declare void @use(i32)
declare void @stop() noreturn
declare void @quiet() nounwind
declare i32 @personality(...)

define void @implied(i32 %x) {
entry:
  %small = icmp ult i32 %x, 4
  br i1 %small, label %inner, label %done
inner:
  call void @use(i32 0)
  %large = icmp ugt i32 %x, 9
  br i1 %large, label %never, label %done
never:
  call void @use(i32 1)
  br label %done
done:
  ret void
}

define void @threaded(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @use(i32 0)
  br label %join
right:
  call void @use(i32 1)
  %flag = icmp ne i32 %x, 0
  br label %join
join:
  %set = phi i1 [ false, %left ], [ %flag, %right ]
  br i1 %set, label %then, label %done
then:
  call void @use(i32 2)
  br label %done
done:
  ret void
}

define i32 @returns(i1 %c, i32 %x, ptr dereferenceable(4) align 4 %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %loaded = load i32, ptr %p, align 4, !noundef !{}
  ret i32 %loaded
right:
  ret i32 %x
}

define i32 @after_noreturn(i1 %c, i32 %x) {
entry:
  br i1 %c, label %fail, label %done
fail:
  call void @stop()
  br label %done
done:
  %r = phi i32 [ 0, %fail ], [ %x, %entry ]
  ret i32 %r
}

define void @dead_end(i1 %c) {
entry:
  br i1 %c, label %bad, label %done
bad:
  store i32 0, ptr null
  br label %done
done:
  ret void
cycle:
  %self = add i32 %self, 1
  br label %cycle
}

define void @never_unwinds() personality ptr @personality {
entry:
  invoke void @quiet() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
done:
  ret void
}
