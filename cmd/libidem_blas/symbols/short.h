// The shortest calls are served in C, since entering Go would take longer than they do. Each of these
// gives Go's bits, or else changes nothing and returns false: if the call is long, has a bad argument,
// or meets an infinity or a sum that it cannot certify. docs/proofs-vectors.md has the bounds.

#ifndef SHORT_H
#define SHORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bridge.h"
#include "listed_generated.h"

typedef bool short_call(int layout, const void **arguments);

extern __attribute__((visibility("hidden"))) short_call *const short_moves[ROUTINES], *const short_sums[ROUTINES];

// Go allows the short calls only where the CPU has these instructions.
#if defined(__x86_64__)
#define VECTORIZED __attribute__((target("avx2,fma")))
#else
#define VECTORIZED
#endif

// A routine is written once, and compiled for each number type by inlining.
#define GENERIC static inline __attribute__((always_inline)) VECTORIZED

struct type {
	bool single;
	int parts;
};

#define TYPE_s ((struct type){true, 1})
#define TYPE_d ((struct type){false, 1})
#define TYPE_c ((struct type){true, 2})
#define TYPE_z ((struct type){false, 2})

#define INSTANCE(letter, name) \
	static VECTORIZED bool letter##_##name(int layout, const void **arguments) { return name(TYPE_##letter, layout, arguments); }
#define INSTANCES(name) INSTANCE(s, name) INSTANCE(d, name) INSTANCE(c, name) INSTANCE(z, name)

#define INT(i) (*(const int *)arguments[i])

// These count in parts, two to a complex number.
GENERIC double load(struct type t, const void *x, ptrdiff_t i) { return t.single ? ((const float *)x)[i] : ((const double *)x)[i]; }

GENERIC void store(struct type t, const void *x, ptrdiff_t i, double value) {
	if (t.single) ((float *)x)[i] = value;
	else ((double *)x)[i] = value;
}

GENERIC bool is_real(struct type t, const void *scalar) { return t.parts == 1 || load(t, scalar, 1) == 0; }

#endif
