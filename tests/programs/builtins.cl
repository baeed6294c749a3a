// OpenCL's built-in functions. Each line of builtins.out follows from the specification.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void builtins(global int *out, global float *floats) {
  local int sum;
  int id = get_local_id(0), one = get_work_dim();
  if (id == 0) sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&sum, id + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(out + 1, -id);
  atomic_max((global uint *)out + 2, -id);
  atomic_cmpxchg(out + 3, id, id + 1);
  if (id != 0) return;
  out[0] = sum;

  int4 v = (int4)(-300, -1, 7, 300) * one;
  printf("%v4hld %v4hlu\n", clamp(v, -2, 8), min(as_uint4(v), 8u));
  printf("%v4hhu %v4hhd\n", convert_uchar4_sat(v), convert_char4(v));
  printf("%d %d %u %d\n", add_sat(INT_MAX, one), hadd(-3, -2 * one), abs_diff(INT_MIN, one), mul_hi(INT_MIN, 4 * one));
  printf("%x %d %d %x\n", rotate(0x80000001u, 33u * one), clz((short)one), popcount(-one), upsample((ushort)one, (ushort)0xffff));
  printf("%d %d %v4hld\n", any(v), all(v), select((int4)1, (int4)2, v));
  printf("%v2hld %x\n", shuffle(v, (uint2)(3, 4)), bitselect(0x12, 0x34, 0xf * one));

  float4 f = vload4(0, floats);
  printf("%v4hld %v4hld %v4hld\n", convert_int4(f), convert_int4_rte(f), convert_int4_rtn(f));
  printf("%.0f %.0f\n", convert_float(16777219 * one), convert_float_rtz(16777219 * one));
  printf("%v4hld %d\n", isless(f, (float4)0), isless(f.x, 0.0f));
  printf("%.2v4hlf %.2v4hlf\n", fmax(f, 0.0f), mix(f, (float4)0, 0.5f));
  printf("%g %g %g %v3hlg\n", dot(f, f), length((float2)(3, f.w)), rsqrt(f.w), cross(f.xyz, (float3)(0, 0, 1)));
  float whole, fraction = modf(f.x, &whole);
  printf("%g %g %g\n", whole, fraction, pown(f.w, 3));
  printf("%a %g %g\n", fract(f.x * 1e-20f, &whole), powr(f.w, 0.5f), powr(f.x, 2.0f));
  printf("%.2f %.15g %g %g\n", pown(1.0001f, 100000), pown(2.0, -1074), pown(NAN, 0), pown(-0.0f, -3));
  printf("%v3hlg %v2hlg\n", normalize((float3)(INFINITY, -5, -INFINITY)), normalize((float2)(INFINITY, NAN)));
  printf("%v2lg %v2lg\n", normalize((double2)DBL_MAX), normalize((double2)0x1p-1074));
  printf("%v2hlg %g %g\n", normalize((float2)(0, -0.0f)), length((float2)(INFINITY, NAN)), acosh(-6e7));
  printf("%a %g %g %g\n", rootn(0x1p999, 3), rootn(-8.0f, -3), rootn(-4.0f, 2), rootn(-0.0f, -1));
  printf("%g %g %g %g %g %g\n", sinpi(-3.0f), sinpi(1e300), cospi(2.5f), tanpi(1.0f), tanpi(1.5f), atan2pi(-0.0f, -1.0f));
  printf("%g %g %g %d %a\n", maxmag(-3.0f, 2.0f), minmag(NAN, 2.0f), logb(0.0f), ilogb(NAN), nextafter(0.0f, -1.0f));
  int2 ints;
  float2 mantissas = frexp((float2)(12, INFINITY), &ints);
  printf("%v2hlg %v2hld\n", mantissas, ints);
  float2 remainders = remquo((float2)(-1001, 1), (float2)(4, 0), &ints);
  printf("%v2hlg %v2hld\n", remainders, ints);
  lgamma_r((float2)(-0.5f, -2), &ints);
  printf("%v2hld %g\n", ints, nan(1u));
  vstore_half_rtz(2049.5f * one, 0, (global half *)(floats + 4));
  vstore2((float2)(vload_half(0, (global half *)(floats + 4)), 1), 2, floats);
}
