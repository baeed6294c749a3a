// ARGUMENTS: [8 x i64] [i64 -1, i64 3, i64 81985529216486895, i64 -77, i64 0, i64 1, i64 9223372036854775807, i64 12345]
typedef unsigned _BitInt(128) Wide;
typedef _BitInt(37) Odd;

static Wide step(Wide state) { return state * (((Wide)0x2360ed051fc65da4 << 64) | 0x4385df649fccf645) + 1; }

kernel void scramble(global ulong *words) {
  int i = 2 * get_global_id(0);
  Wide state = (Wide)words[i + 1] << 64 | words[i];
  for (int round = 0; round < 3; round++) state = step(state) ^ state >> (17 + round + i);
  Odd narrow = (Odd)state / 5;
  words[i] = (ulong)(state % 1000003) + (long)narrow;
  words[i + 1] = state > (Wide)1 << 127 ? state >> 64 : state >> 3;
}
