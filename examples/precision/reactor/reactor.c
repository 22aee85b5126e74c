/* A flame runs along a tube: heat diffuses, and fuel burns at a rate that grows with it. */
#include "reactor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ACTIVATION 4.0
#define STABILITY 0.2

Tube tube_new(int cells, double ripple) {
  Tube tube = {cells, 40.0 / cells, (real *)malloc(cells * sizeof(real)), (real *)malloc(cells * sizeof(real)), 0.0};
  for (int i = 0; i < cells; i++) {
    real x = (i + 0.5) * tube.width;
    tube.heat[i] = 0.4 + 2.0 / (1.0 + x * x);
    tube.fuel[i] = 1.0 + 0.1 * sin(x + ripple);
  }
  return tube;
}

static void burn(int cells, const real *restrict heat, const real *restrict fuel, real dt, real *restrict burnt) {
  for (int i = 0; i < cells; i++) {
    real rate = 30.0 * sqrt(heat[i]) * exp(-ACTIVATION / heat[i]);
    burnt[i] = fuel[i] * rate * dt / (1.0 + rate * dt);
  }
}

void tube_advance(Tube *tube, int steps) {
  const int cells = tube->cells;
  const real dt = STABILITY * tube->width * tube->width;
  real *before = malloc(cells * sizeof *before), *burnt = malloc(cells * sizeof *burnt);
  for (int step = 0; step < steps; step++) {
    burn(cells, tube->heat, tube->fuel, dt, burnt);
    memcpy(before, tube->heat, cells * sizeof(real));
    real sum = 0.0;
    for (int i = 1; i < cells - 1; i++) {
      tube->heat[i] += STABILITY * (before[i - 1] - 2.0 * before[i] + before[i + 1]) + burnt[i];
      tube->fuel[i] -= burnt[i];
      sum += burnt[i];
    }
    tube->released += sum * tube->width;
  }
  free(before);
  free(burnt);
}

void tube_free(Tube *tube) {
  free(tube->heat);
  free(tube->fuel);
}
