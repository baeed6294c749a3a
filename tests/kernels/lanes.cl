// Sub-groups, 64-bit arithmetic and a conversion that rounds.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel __attribute__((intel_reqd_sub_group_size(8)))
void lanes(global const uint *in, global uint *out, ulong factor) {
  uint x = in[get_global_id(0)];
  uint sum = sub_group_scan_inclusive_add(x) + sub_group_reduce_max(x) + sub_group_broadcast(x, 3);
  uint wide = (x * factor) >> 32;
  out[get_global_id(0)] = (sum + wide + (uint)convert_float_rtz(wide >> 1) + get_sub_group_id()) ^ 370001;
}
