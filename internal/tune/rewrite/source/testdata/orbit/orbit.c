/* Pointers to functions, in each way that C spells them. */
#include <stddef.h>
#include <stdio.h>

typedef double real;
typedef void (*slope)(const real t,
                      const real *y, double rate[], void *context);

struct system {
  slope f;
  double (*weigh)(double), scale;
};

static double apply(double (*)(double), double);

static void spring(real t, const real *y, double *rate, void *context) { rate[0] = y[1]; rate[1] = 0.1 * t - y[0]; }
static void drag(real t, const real *y, double *rate, void *context) { rate[0] = -0.3 * y[0]; rate[1] = -0.3 * y[1]; }
static double square(double x) { return x * x; }
static double cube(double x) { return x * x * x; }
static double apply(double g(double), double x) { return g ? (*g)(x) : x; }
static slope choose(int k) { return k % 2 ? spring : &drag; }

int main(void) {
  double (*const powers[2])(double) = {square, cube};
  struct system s = {NULL, 0, 0.7};
  double state[2] = {1.1, 0.3}, change[2];
  for (int k = 0; k < 10; k++) {
    s.f = choose(k);
    s.weigh = powers[k % 2];
    if (s.f != NULL) s.f(0.1 * k, state, change, NULL);
    for (int i = 0; i < 2; i++) state[i] += 0.1 * change[i] * apply(s.weigh, s.scale);
  }
  printf("%.17g %.17g\n", state[0], state[1]);
}
