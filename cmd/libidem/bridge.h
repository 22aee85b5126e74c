// What the C and Go halves of the library share.

#ifndef BRIDGE_H
#define BRIDGE_H

#define IDEM_WITHOUT_MPI_H
#include "idem_batch.h"
#include "idem_mpi.h"

// cgo drops const from the functions that it exports, unless a type's name hides it.
typedef const void *input;
typedef const idem_options *input_options;

enum reduction { SUM, ASUM, NRM2, DOT };
enum rounding { TO_DOUBLE, TO_FLOAT, ROOT_TO_DOUBLE };

// The four arguments by which ScaLAPACK names a submatrix.
struct array {
	const void *local;
	int row, col;
	const int *descriptor;
};

// set_message keeps a text for the calling thread.
void set_message(const char *text);

#endif
