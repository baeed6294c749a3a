; RUN: irpad opt -passes=codegenprepare

define void @swaps(i16 %h, i32 %w, i64 %d) {
  %a = call i64 asm "bswapq ${0:q}", "=r,0,~{dirflag},~{fpsr},~{flags}"(i64 %d)
  %b = call i16 asm "rolw $$8, ${0:w}", "=r,0,~{dirflag},~{fpsr},~{flags},~{cc}"(i16 %h)
  %c = call i32 asm "rorw $$8, ${0:w};rorl $$16, $0;rorw $$8, ${0:w}", "=r,0,~{cc},~{dirflag},~{flags},~{fpsr}"(i32 %w)
  %e = call i64 asm "bswap %eax\0A\09bswap %edx\0A\09xchgl %eax, %edx", "=A,0"(i64 %d)
  %f = call i32 asm "rev $0, $1\0A", "=l,l"(i32 %w)
  ret void
}

define void @stay(i8 %b, i32 %w) {
  %narrow = call i8 asm "bswap $0", "=r,0"(i8 %b)
  %untied = call i32 asm "bswap $0", "=r,r"(i32 %w)
  %barrier = call i32 asm "bswap $0", "=r,0,~{memory}"(i32 %w)
  %half = call i32 asm "rorw $$8, ${0:w}", "=r,0,~{cc},~{dirflag},~{flags},~{fpsr}"(i32 %w)
  ret void
}
