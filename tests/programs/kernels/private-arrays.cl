// ARGUMENTS: [16 x i32] [i32 9, i32 4, i32 7, i32 1, i32 3, i32 3, i32 8, i32 2, i32 0, i32 -5, i32 6, i32 11, i32 2, i32 1, i32 0, i32 -1]
constant int weights[4] = {1, 10, 100, 1000};

kernel void sort_and_weigh(global int *data) {
  global int *row = data + 4 * get_global_id(0);
  int items[4] = {row[0], row[1], row[2], row[3]};
  int seen[3][2] = {0};
  for (int i = 1; i < 4; i++)
    for (int j = i; j > 0 && items[j - 1] > items[j]; j--) {
      int held = items[j];
      items[j] = items[j - 1];
      items[j - 1] = held;
      seen[j - 1][i & 1]++;
    }
  for (int i = 0; i < 4; i++) row[i] = items[i] * weights[i] + seen[i % 3][1];
}
