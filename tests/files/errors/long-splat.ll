; RUN: irpad opt --llvm-version 17
@lanes = global <4000000000 x i8> splat (i8 1)
