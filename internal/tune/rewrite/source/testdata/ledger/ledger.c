/* Names that begin with kept_ must stay double, and all others must be free. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "ledger.h"

double total = 0.125;
static const REAL table[] = {0.1, 0.2, -0.3, 4}, offset = 1e-3;

double grow(const struct Account *account, double amount, int years) {
  for (double step = 0, gain = 1; step < years; step += 1)
    amount *= gain + account->rate * exp(-step * HALF) + pow(account->shares[1], 2);
  return amount + SQUARE(amount) * 1e-6 * PLUS_ONE;
}

void scale(Real_t *values, size_t n, Real_t by) {
#pragma omp parallel for firstprivate(by) reduction(+ : total)
  for (size_t i = 0; i < n; i++) total += values[i] = sqrt(fabs(values[i] * by)) / 3.0;
}

static double old_style(a, b) double a, b; { return a > b ? a : 0.5 * b; }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void twice(double *called_back) { *called_back *= 2; }

int main(void) {
  enum { n = 9 };
  double kept_start = clock() / (double)CLOCKS_PER_SEC, kept_tiny = 1e-300, read_in, missing = -999.9;
  double *a = (double *)malloc(n * sizeof(double)), *b = calloc(n, sizeof *b), (*grid)[3] = malloc(sizeof(double[3]) * n);
  double *c = NEW(double, n), guard[2] = {7, 8}, masked[3] = {1.5, -999.9, 2.5}, **rows = malloc(2 * sizeof(double *));
  double kept_buffer[2] = {1.25, 2.5}, doubled = 3, kept_sized[2] = {0};
  size_t bytes = n * sizeof(double), stored = sizeof kept_sized;
  union { double kept_member; long long bits; } pun = {1.5};
  struct Saved saved = {4.5};
  struct Account account = {1, 0.05, NULL, {0.1, 0.2, 0.3}};
  Point p = {.y = 2.5}, q;
  int order[2] = {2, 1}, count = 0;
  void (*callback)(double *) = twice;
  FILE *file = tmpfile();

  sscanf("7 x 0.375", "%d %*s %lf", &count, &read_in);
  memset(a, 0, bytes);
  for (size_t i = 0; i < sizeof table / sizeof table[0]; i++) a[i] = table[i] + offset * (double)i;
  memcpy(b, a, bytes);
  memcpy(c, b, sizeof(double) * n);
  rows[0] = c;
  grid[n - 1][2] = rows[0][3];
  account.history = b;
  scale(account.history, n, 1.5);
  q = p;
  for (int i = 0; i < 3; i++) count += masked[i] == missing;
  fwrite(kept_buffer, sizeof(double), 2, file);
  fwrite(&saved, sizeof saved, 1, file);
  callback(&doubled);
  qsort(order, 2, sizeof order[0], compare);
  printf("%d %zu %ld %lld %d\n", count * 100, stored, ftell(file), pun.bits >> 60, clock() / (double)CLOCKS_PER_SEC >= kept_start);
  printf("%.17g %.17g %.17g %.17g %.17g\n", grow(&account, 100.0, 3), total, b[3], grid[n - 1][2], read_in);
  printf("%.17g %.17g %.17g %.17g\n", q.y + q.x, old_style(guard[0], guard[1]), kept_tiny * 1e300, doubled);
  free(a), free((void *)b), free(c), free(grid), free(rows);
  return 0;
}
