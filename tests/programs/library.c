// Variable arguments, the heap, strings and exact maths.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct mixed { double d; long l; };
struct large { long a, b, c; };

static void show(const char *kinds, ...) {
  va_list original, list;
  va_start(original, kinds);
  va_copy(list, original);
  for (; *kinds; kinds++) {
    if (*kinds == 'i') printf("%d ", va_arg(list, int));
    if (*kinds == 'd') printf("%g ", va_arg(list, double));
    if (*kinds == 's') printf("%s ", va_arg(list, char *));
    if (*kinds == 'L') printf("%Lg ", va_arg(list, long double));
    if (*kinds == 'w') printf("%ld ", (long)(va_arg(list, __int128) >> 64));
    if (*kinds == 'm') {
      struct mixed m = va_arg(list, struct mixed);
      printf("%g,%ld ", m.d, m.l);
    }
    if (*kinds == 'l') printf("%ld ", va_arg(list, struct large).c);
  }
  va_end(list);
  va_end(original);
  putchar('\n');
}

int main(int argc, char **argv) {
  show("idsLmlw", 1, 2.5, "three", 4.0L, (struct mixed){5.5, 6}, (struct large){0, 0, 7}, (__int128)8 << 64);
  show("iiiiiiidddddddddmLiw", 1, 2, 3, 4, 5, 6, 7, 1., 2., 3., 4., 5., 6., 7., 8., 9.,
       (struct mixed){10, 11}, 12.0L, 13, (__int128)14 << 64);

  char *text = calloc(8, argc);
  strncpy(text, "ab", 4);
  strcat(text, "cdab");
  text = realloc(text, 32);
  strncat(text, "xyz", 2);
  memmove(text + 1, text, 9);
  memset(text, '-', argc);
  char *copy = strdup(text);
  printf("%s %zu %zu %s %s %s\n", text, strlen(text), strnlen(text, 3), strchr(text, 'b'),
         strrchr(text, 'b'), strstr(text, "da"));
  printf("%d %d %d %d %d\n", strcmp(text, copy), strcmp(text, "-b") < 0, strncmp(text, "-aX", 2),
         memcmp(text, "-aa", 3) > 0, memchr(text, 'y', 4) == NULL);
  free(text);
  free(copy);

  for (int size = 1; size < 4; size++) {
    int scratch[size];
    scratch[size - 1] = size;
    double x = scratch[size - 1] * -1.25 * argc;
    printf("%a %a %g %g %g %g %ld %g %.6f\n", sqrt(-x), sqrtf(-x), floor(x), round(x), rint(x),
           fmod(x, 2), lround(x), ldexp(x, size), sin(x) + pow(2, x) + hypot(x, 1));
  }
  exit(3);
}
