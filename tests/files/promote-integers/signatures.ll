; RUN: irpad opt -passes=promote-integers

declare zeroext i12 @external(i15 signext, i33 range(i33 0, 5), <2 x i7>)

define signext i15 @caller(i15 %x) {
  %r = call i12 @external(i15 %x, i33 1, <2 x i7> <i7 -1, i7 1>)
  %wider = zext i12 %r to i15
  ret i15 %wider
}
