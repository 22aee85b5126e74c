/* Burns a tube of fuel, and prints the heat released and the temperature of some cells.
 *
 * usage: reactor [CELLS [SEED]] */
#include <stdio.h>
#include <stdlib.h>

#include "reactor.h"

int main(int argc, char **argv) {
  Tube tube = tube_new(argc > 1 ? atoi(argv[1]) : 2000, argc > 2 ? atof(argv[2]) : 0);
  tube_advance(&tube, 2000);
  printf("released %.17g\n", tube.released);
  for (int i = 0; i < tube.cells; i += 10) printf("%.17g\n", tube.heat[i]);
  tube_free(&tube);
  return 0;
}
