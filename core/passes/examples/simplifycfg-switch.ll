; RUN: irpad opt -passes=simplifycfg
; A chain of comparisons of one value becomes a switch.

declare void @space()
declare void @newline()

define void @scan(i8 %c) {
entry:
  %is.blank = icmp eq i8 %c, 32
  br i1 %is.blank, label %white, label %not.blank

not.blank:
  %is.tab = icmp eq i8 %c, 9
  br i1 %is.tab, label %white, label %not.white

not.white:
  %is.newline = icmp eq i8 %c, 10
  br i1 %is.newline, label %line, label %done

white:
  call void @space()
  br label %done

line:
  call void @newline()
  br label %done

done:
  ret void
}
