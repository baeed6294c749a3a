; RUN: irpad opt -passes=promote-integers
target datalayout = "e-i64:64"

%Flags = type { i24, i8 }

@flags = global %Flags { i24 -1, i8 2 }
@nibbles = global <4 x i4> <i4 1, i4 2, i4 3, i4 4>

; Three bytes are read and written, and never the fourth.
define void @bit_field(ptr %p) {
  %word = load i24, ptr %p, align 4
  %set = or i24 %word, 256
  store i24 %set, ptr %p, align 4
  ret void
}

; The byte after the i24 may be poison.
define %Flags @aggregate(ptr %p) {
  %all = load %Flags, ptr %p, align 4
  ret %Flags %all
}

define void @part_of_a_byte(ptr %p, i8 %a) {
  %x = trunc i8 %a to i3
  store i3 %x, ptr %p, align 1
  ret void
}
