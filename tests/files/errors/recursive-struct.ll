; RUN: irpad opt
%a = type { i8, [2 x %b] }
%b = type { %a }
