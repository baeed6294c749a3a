// Variable arguments on targets whose va_list is one pointer.
#include <stdarg.h>

int printf(const char *, ...);
struct three { int a, b, c; };

static void show(int named, ...) {
  va_list list;
  va_start(list, named);
  int small = va_arg(list, int);
  double real = va_arg(list, double);
  long long large = va_arg(list, long long);
  struct three members = va_arg(list, struct three);
  printf("%d %g %lld %d %s\n", small, real, large, members.c, va_arg(list, char *));
  va_end(list);
}

int main(void) { show(0, 1, 2.5, 1LL << 40, (struct three){4, 5, 6}, "x"); }
