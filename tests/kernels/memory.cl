// Every kind of memory: private, local (the kernel's and the host's), constant, program-scope and a struct by value.
typedef struct { uint step; float unused; ulong bias; } Settings;
global uint base = 5;
constant uint primes[4] = {2, 3, 5, 7};
constant ushort hundreds[3] = {100, 200, 300};

kernel void memory(global const uint *in, global uint *out, Settings settings, local uint *first, local ushort *second) {
  uint g = get_global_id(0), l = get_local_id(0), n = get_local_size(0), x = in[g], table[100];
  local uint largest;
  if (l == 0) largest = 0;
  for (int i = 0; i < 100; i++) table[i] = x + i * settings.step;
  first[l] = table[x % 100];
  second[l] = l;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(&largest, x);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = first[n - 1 - l] + second[n - 1 - l] + largest + primes[x & 3] + hundreds[x % 3] + base + settings.bias;
}
