; The same without widening or dividing. One line is wrong.
define i8 @blend(i8 %a, i8 %b) {
entry:
  %both = and i8 %a, %b
  %either = xor i8 %a, %b
  %half = lshr i8 %either, 1
  %mean = add i8 %both, %half
  %quarter = ashr i8 %mean, 2
  %dark = sub i8 %mean, %quarter
  ret i8 %dark
}
