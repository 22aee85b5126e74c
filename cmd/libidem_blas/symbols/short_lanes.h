// The steps of the short sums, on four doubles at a time, whatever the number type.

#ifndef SHORT_LANES_H
#define SHORT_LANES_H

#include <math.h>
#include <string.h>

#include "short.h"

enum { LANES = 4 };
typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t masks __attribute__((vector_size(sizeof(lanes))));
typedef float singles __attribute__((vector_size(LANES * sizeof(float))));

#define EACH_LANE(value) {value(0), value(1), value(2), value(3)}

#if defined(__x86_64__)
#include <immintrin.h>
GENERIC lanes fused(lanes a, lanes b, lanes c) { return _mm256_fmadd_pd(a, b, c); }
GENERIC singles fused_singles(singles a, singles b, singles c) { return _mm_fmadd_ps(a, b, c); }
GENERIC lanes larger(lanes a, lanes b) { return _mm256_max_pd(a, b); }
GENERIC lanes widened(singles x) { return _mm256_cvtps_pd(x); }
GENERIC bool anywhere(masks m) { return _mm256_movemask_pd((lanes)m) != 0; }
#else
#define FUSED(i) fma(a[i], b[i], c[i])
GENERIC lanes fused(lanes a, lanes b, lanes c) { return (lanes)EACH_LANE(FUSED); }
#define FUSED_SINGLE(i) fmaf(a[i], b[i], c[i])
GENERIC singles fused_singles(singles a, singles b, singles c) { return (singles)EACH_LANE(FUSED_SINGLE); }
GENERIC lanes larger(lanes a, lanes b) { return (lanes)(((masks)a & (a > b)) | ((masks)b & ~(a > b))); }
GENERIC lanes widened(singles x) { return __builtin_convertvector(x, lanes); }
GENERIC bool anywhere(masks m) { return m[0] | m[1] | m[2] | m[3]; }
#endif

GENERIC singles narrowed(lanes x) { return __builtin_convertvector(x, singles); }

GENERIC lanes rounded(struct type t, lanes x) { return t.single ? widened(narrowed(x)) : x; }

GENERIC lanes all(double x) { return (lanes){x, x, x, x}; }

GENERIC lanes absolute(lanes x) { return (lanes)((masks)x & INT64_MAX); }

// These take two complex numbers: to (im, re), to their conjugates, and to i times them.
GENERIC lanes crossed(lanes z) { return (lanes){z[1], z[0], z[3], z[2]}; }

GENERIC lanes conjugated(lanes z) { return (lanes)((masks)z ^ (masks){0, INT64_MIN, 0, INT64_MIN}); }

GENERIC lanes times_i(lanes z) { return crossed(conjugated(z)); }

// A vector has so many parts, and its entries lie inc apart.
struct vector {
	const void *data;
	ptrdiff_t parts, inc;
};

GENERIC ptrdiff_t place(struct type t, struct vector x, ptrdiff_t i, int lane) { return (i + lane - lane % t.parts) * x.inc + lane % t.parts; }

// whole loads four parts from i on, where an entry starts.
GENERIC lanes whole(struct type t, struct vector x, ptrdiff_t i) {
#define PART(lane) load(t, x.data, place(t, x, i, lane))
#define SINGLE_PART(lane) ((const float *)x.data)[place(t, x, i, lane)]
	lanes wide;
	singles narrow;
	if (x.inc != 1) return t.single ? widened((singles)EACH_LANE(SINGLE_PART)) : (lanes)EACH_LANE(PART);
	if (t.single) memcpy(&narrow, (const float *)x.data + i, sizeof narrow);
	else memcpy(&wide, (const double *)x.data + i, sizeof wide);
	return t.single ? widened(narrow) : wide;
}

// padded is whole, with zeros past the vector's end.
GENERIC lanes padded(struct type t, struct vector x, ptrdiff_t i) {
	if (i + LANES <= x.parts) return whole(t, x, i);
	if (t.parts == 2 || i + 2 == x.parts) return (lanes){PART(0), PART(1)};
	return i + 1 == x.parts ? (lanes){PART(0)} : (lanes){PART(0), PART(1), PART(2)};
}

// put stores the lanes that the vector has from i on.
GENERIC void put(struct type t, struct vector x, ptrdiff_t i, lanes values) {
	singles narrow = narrowed(values);
	if (x.inc != 1 || i + LANES > x.parts) {
		for (int lane = 0; lane < LANES; lane++)
			if (i + lane < x.parts) store(t, x.data, place(t, x, i, lane), values[lane]);
	} else if (t.single) {
		memcpy((float *)x.data + i, &narrow, sizeof narrow);
	} else {
		memcpy((double *)x.data + i, &values, sizeof values);
	}
}

// covered returns the sum of the terms' magnitudes with a floor for underflow, which lanes need only if some term is not zero.
GENERIC lanes covered(struct type t, lanes magnitude, masks nonzero) {
	return t.single ? magnitude : magnitude + (lanes)((masks)all(0x1p-900) & nonzero);
}

// A sum is hi + lo. While it is open, hi holds an offset too. Products of floats are exact, and need neither that nor lo.
struct sum {
	lanes hi, lo;
};

GENERIC struct sum opened(struct type t, lanes magnitude) { return (struct sum){t.single ? all(0) : 4 * magnitude, all(0)}; }

GENERIC struct sum closed(struct type t, struct sum s, lanes magnitude) { return t.single ? s : (struct sum){s.hi - 4 * magnitude, s.lo}; }

GENERIC void add(struct type t, struct sum *s, lanes a, lanes b) {
	lanes next = fused(a, b, s->hi);
	if (!t.single) s->lo += fused(a, b, s->hi - next);
	s->hi = next;
}

// certify rounds a closed sum, and reports whether that is beyond doubt in every lane.
GENERIC bool certify(struct type t, struct sum s, lanes magnitude, lanes *result) {
	if (t.single) {
		lanes below = rounded(t, fused(all(-0x1p-44), magnitude, s.hi));
		*result = rounded(t, fused(all(0x1p-44), magnitude, s.hi));
		return !anywhere(((masks)*result != (masks)below) | (*result != below));
	}
	lanes below = s.hi + fused(all(-0x1p-84), magnitude, s.lo);
	*result = s.hi + fused(all(0x1p-84), magnitude, s.lo);
	return !anywhere(*result - below != 0);
}

#endif
