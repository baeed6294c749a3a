; The mean of two pixels, rounded down, and darkened by a quarter.
define i8 @blend(i8 %a, i8 %b) {
entry:
  %a.wide = zext i8 %a to i16
  %b.wide = zext i8 %b to i16
  %sum = add i16 %a.wide, %b.wide
  %halved = udiv i16 %sum, 2
  %mean = trunc i16 %halved to i8
  %quarter = udiv i8 %mean, 4
  %dark = sub i8 %mean, %quarter
  ret i8 %dark
}
