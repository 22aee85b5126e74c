#ifndef REACTOR_H
#define REACTOR_H

typedef double real;

/* A tube of fuel, in cells. */
typedef struct {
  int cells;
  real width;
  real *heat, *fuel;
  real released; /* the heat of all that has burnt */
} Tube;

Tube tube_new(int cells, double ripple);
void tube_advance(Tube *tube, int steps);
void tube_free(Tube *tube);

#endif
