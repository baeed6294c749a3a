; RUN: irpad opt -disable-output
; Landing pads, funclets and unwind edges.

declare void @throw()

define void @no_personality() {
  resume i8 0
}

define void @no_pad() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  ret void
}

define void @no_clause() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad i8
  ret void
}

define void @catch_integer() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad i8 catch i8 1
  ret void
}

define void @pad_not_first() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  call void @throw()
  %e = landingpad i8 cleanup
  ret void
}

define void @pad_in_entry() personality ptr null {
  %e = landingpad i8 cleanup
  ret void
}

define void @branch_to_pad() personality ptr null {
  br label %pad
pad:
  %e = landingpad i8 cleanup
  ret void
}

define void @two_types() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad i8 cleanup
  resume i32 0
}

define void @return_from_nothing() personality ptr null {
  cleanupret from none unwind to caller
}

define void @catchret_from_cleanup() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %c = cleanuppad within none []
  catchret from %c to label %done
}

define void @handler_without_pad() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %s = catchswitch within none [label %done] unwind to caller
}

define void @enters_two_pads() personality ptr null {
  invoke void @throw() to label %done unwind label %outer
done:
  ret void
outer:
  %o = cleanuppad within none []
  invoke void @throw() to label %dead unwind label %inner
dead:
  unreachable
inner:
  %c = cleanuppad within %o []
  unreachable
}

define void @stays_inside() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %c = cleanuppad within none []
  cleanupret from %c unwind label %inner
inner:
  %i = cleanuppad within %c []
  unreachable
}

define void @handles_itself() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %c = cleanuppad within none []
  cleanupret from %c unwind label %pad
}

define void @two_exits() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %c = cleanuppad within none []
  br i1 true, label %left, label %right
left:
  cleanupret from %c unwind to caller
right:
  cleanupret from %c unwind label %other
other:
  %o = cleanuppad within none []
  unreachable
}

define void @cycle() personality ptr null {
  invoke void @throw() to label %done unwind label %pad
done:
  ret void
pad:
  %c = cleanuppad within none []
  cleanupret from %c unwind label %other
other:
  %o = cleanuppad within none []
  cleanupret from %o unwind label %pad
}
