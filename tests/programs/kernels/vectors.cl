// ARGUMENTS: [4 x <4 x float>] [<4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, <4 x float> <float -1.0, float 0.5, float 8.0, float 0.0>, <4 x float> zeroinitializer, <4 x float> <float 6.0, float 6.5, float -7.0, float 2.0>] | [4 x <8 x i16>] zeroinitializer
typedef int int24 __attribute__((ext_vector_type(24)));

kernel void blend(global float4 *pixels, global short8 *codes) {
  int i = get_global_id(0);
  float4 pixel = pixels[i];
  float3 colour = pixel.zyx * (float3)(0.5f, 0.25f, 2.0f) + pixel.w;
  int4 bright = pixel > 1.5f;
  pixel.xyz = colour;
  pixel[i] += 10.0f;
  pixels[i] = bright ? pixel : -pixel;
  int24 wide = i;
  wide[20] = 5;
  wide = wide * wide + 3;
  short8 code = as_short8(bright) ^ (short8)(wide[20] + wide[1]);
  code.odd += code.even << 2;
  codes[i] = code;
}
