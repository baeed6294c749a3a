// Needs what only a back end knows: the selectors of handlers, and the stack pointer.
extern "C" int printf(const char *, ...);

struct Error { virtual ~Error() {} int code = 3; };

__attribute__((noinline)) void raise(int kind) {
  if (kind == 0) throw 1;
  if (kind == 1) throw 2.0;
  throw Error();
}

int main(int count, char **) {
  for (int kind = 0; kind < 3; kind++) {
    try { raise(kind); }
    catch (Error &it) { printf("class %d\n", it.code); }
    catch (double) { printf("double\n"); }
    catch (int) { printf("int\n"); }
  }
  // Without stackrestore, these arrays add up to a gigabyte.
  long sum = 0;
  for (int i = 0; i < 10000; i++) {
    volatile char array[100000 * count];
    array[0] = i & 1;
    sum += array[0];
  }
  printf("%ld\n", sum);
}
