; RUN: irpad opt -passes='scalarize<illegal>'
; Gen has no vector of 18 lanes: it is loaded in legal pieces, and only the
; lanes that are used are computed. The vector of 2 lanes stays.
define <2 x i32> @ends(ptr %p, <2 x i32> %scale) {
  %row = load <18 x i32>, ptr %p, align 64
  %squares = mul <18 x i32> %row, %row
  %ends = shufflevector <18 x i32> %squares, <18 x i32> poison,
                        <2 x i32> <i32 0, i32 17>
  %scaled = mul <2 x i32> %ends, %scale
  ret <2 x i32> %scaled
}
