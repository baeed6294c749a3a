// ARGUMENTS: [12 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 7, i32 100, i32 -1, i32 5, i32 6, i32 99, i32 3]
kernel void decode(global int *codes) {
  int state = 1;
  for (int i = 3 * get_global_id(0), end = i + 3; i < end; i++) {
    switch (codes[i]) {
      case 0: state += 7; break;
      case 1: case 2: case 3: state *= 3;
      case 4: state ^= 0x55; break;
      case -1: continue;
      case 100: state = -state; break;
      default: if (codes[i] == 5 || codes[i] == 7 || codes[i] == 99) state <<= 2;
    }
    codes[i] = state;
    printf("%d: %x\n", i, state);
  }
}
