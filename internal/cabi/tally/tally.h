// Counts a library's calls. With IDEM_COUNT_CALLS=1 a process lists them on stderr at its exit.
//
// For "idem run", IDEM_RUN_REPORT names a directory. There each process keeps its counts in a mapped
// file "calls.*", which so outlives any kind of exit, and adds the paths of its loaded objects to "objects".
// Package preload reads both.

#ifndef TALLY_H
#define TALLY_H

#include <stdint.h>

enum tally_kind {
	TALLY_SERVED,
	TALLY_WIDE,   // passed on to a library with 64-bit integers
	TALLY_ON_GRID // passed on to ScaLAPACK, whose bits depend on the grid
};

// tally_counter returns a count to add to atomically, or null if nobody asks for counts.
__attribute__((visibility("hidden"))) uint64_t *tally_counter(const char *name, enum tally_kind kind);

#endif
