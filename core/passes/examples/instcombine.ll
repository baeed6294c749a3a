; RUN: irpad opt -passes=instcombine<remarks>
; C computes on chars in 32 bits. The arithmetic goes back to 8, the load takes
; what was just stored, and the remarks name each rule.

define i1 @in_range(i8 %char, ptr %out) {
  %wide = zext i8 %char to i32
  %doubled = mul i32 %wide, 2
  %narrow = trunc i32 %doubled to i8
  store i8 %narrow, ptr %out
  %again = load i8, ptr %out
  %low = icmp uge i8 %again, 48
  %high = icmp ule i8 %again, 57
  %both = and i1 %low, %high
  ret i1 %both
}
