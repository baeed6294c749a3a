// ARGUMENTS: [8 x float] [float 1.5, float -2.25, float 3.0, float 0.125, float 7.0, float -0.5, float 9.75, float 2.0] | float 0.75
static float horner(float x) { return ((0.25f * x - 1.5f) * x + 2.0f) * x + 0.1f; }

kernel void polynomial(global float *data, float gain) {
  size_t i = get_global_id(0);
  float left = data[2 * i], right = data[2 * i + 1];
  float sum = 0.0f;
  for (int k = 1; k <= 3; k++) sum += horner(left / k) * gain;
  data[2 * i] = sum > right ? sum - right : __builtin_powif(right, 3);
  data[2 * i + 1] = sqrt(fabs(left * right)) + (float)(int)(sum * 4.0f);
}
