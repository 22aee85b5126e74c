// What the C and Go halves of the library share.

#ifndef BRIDGE_H
#define BRIDGE_H

#include <stddef.h>

// An outcome has the context of a call, and a bad argument's number or 0.
struct outcome {
	int context, bad;
};

enum { STOP = -1 }; // in place of that number: the program cannot go on

// A grid of -1 rows is that of a context which the caller is not in.
struct grid {
	int rows, cols, row, col;
};

struct grid grid_of(int context);

void send_bytes(int context, int row, int col, const char *data, size_t length);
void receive_bytes(int context, int row, int col, char *data, size_t length);

#endif
