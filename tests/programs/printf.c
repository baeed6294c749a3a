// Every conversion of printf, with each flag, width and precision.
#include <math.h>
#include <stdio.h>

static const char *flags[] = {"", "-", "+", " ", "#", "0", "+0#"};
static const char *sizes[] = {"", "12", ".0", ".1", "14.5", ".20"};
static const long integers[] = {0, 1, -1, 255, -32769, 1L << 40, -9223372036854775807L - 1};
static const double floats[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.1, -9.9999995, 123456.5, 1e-5,
                                1e-4, 1e22, 1.7e308, 5e-324, INFINITY, -INFINITY, NAN};
static const char *of_ints[] = {"d", "hhi", "hu", "o", "X"}, *of_longs[] = {"ld", "llu", "zx"};
#define EACH(x, all) for (const __typeof__(*all) *x = all; x < (&all)[1]; x++)

int main(void) {
  char format[32];
  EACH(flag, flags) EACH(size, sizes) {
    EACH(letter, of_ints) {
      sprintf(format, "%%%s%s%s|", *flag, *size, *letter);
      EACH(x, integers) printf(format, (int)*x);
    }
    EACH(letter, of_longs) {
      sprintf(format, "%%%s%s%s|", *flag, *size, *letter);
      EACH(x, integers) printf(format, *x);
    }
    for (const char *letter = "fEgGaA"; *letter; letter++) {
      sprintf(format, "\n%%%s%s%c", *flag, *size, *letter);
      EACH(x, floats) printf(format, *x);
    }
  }
  int count;
  printf("\n%*d|%*d|%.*f|%.*s|%-5s|%3c|%%|%p%n\n", 4, 1, -4, 2, -1, 0.5, 2, "abc", "ab", 'x', NULL, &count);
  printf("%d %.25Lf %Lg\n", count, 0.1L, 1e4000L);
  printf("%d ", snprintf(format, 4, "%d", 123456));
  return puts(format) < 0;
}
