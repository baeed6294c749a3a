// ARGUMENTS: [24 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24]
typedef struct { int x, y; } Point;
typedef struct { Point from, to; uchar tag[4]; union { uint whole; ushort halves[2]; } mark; } Line;

static Point swapped(Point point) { return (Point){point.y, point.x}; }
static inline __attribute__((always_inline)) void grow(Line *line, int by) { line->to.x += by; }

kernel void flip(global Line *lines) {
  Line line = lines[get_global_id(0)], copy;
  copy = line;
  copy.from = swapped(line.to);
  grow(&copy, line.tag[0]);
  copy.mark.halves[1] = line.mark.whole * 3;
  copy.tag[2] = copy.from.x;
  lines[get_global_id(0)] = copy;
}
