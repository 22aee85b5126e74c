// The short calls that treat each entry alone: copy, swap, scal, axpy by a real factor, and iamax.

#include <math.h>
#include <string.h>

#include "short_lanes.h"

enum { MOST_ENTRIES = 1024, MOST_SEARCHED = 512 };

// takes allows only positive increments. Go's wider vectors gain nothing on entries that lie apart.
GENERIC bool takes(int n, const void *x, int incx, const void *y, int incy) {
	return n > 0 && x && y && incx > 0 && incy > 0 && (n <= MOST_ENTRIES || incx > 1 || incy > 1);
}

GENERIC size_t size_of(struct type t) { return t.parts * (t.single ? sizeof(float) : sizeof(double)); }

// EACH_PART runs a statement on the places i in x and j in y. The contiguous loop is there to be vectorized.
#define EACH_PART(t, n, incx, incy, statement) \
	do { \
		if (incx == 1 && incy == 1) { \
			for (ptrdiff_t i = 0, j = 0; i < n * t.parts; i++, j++) statement; \
			break; \
		} \
		for (ptrdiff_t entry = 0; entry < n; entry++) \
			for (ptrdiff_t part = 0; part < t.parts; part++) { \
				ptrdiff_t i = entry * incx * t.parts + part, j = entry * incy * t.parts + part; \
				statement; \
			} \
	} while (0)

GENERIC bool copy(struct type t, int layout, const void **arguments) {
	const char *x = arguments[1];
	char *y = (char *)arguments[3];
	ptrdiff_t n = INT(0), incx = INT(2), incy = INT(4), size = size_of(t);
	if (!takes(n, x, incx, y, incy)) return false;
	if (incx == 1 && incy == 1) memmove(y, x, n * size);
	else for (ptrdiff_t i = 0; i < n; i++) memmove(y + i * incy * size, x + i * incx * size, size);
	return true;
}

#define EXCHANGE(word, x, y) __extension__({ word kept = x; x = y; y = kept; })

GENERIC bool swap(struct type t, int layout, const void **arguments) {
	void *x = (void *)arguments[1], *y = (void *)arguments[3];
	ptrdiff_t n = INT(0), incx = INT(2), incy = INT(4);
	if (!takes(n, x, incx, y, incy)) return false;
	if (t.single) EACH_PART(t, n, incx, incy, EXCHANGE(uint32_t, ((uint32_t *)x)[i], ((uint32_t *)y)[j]));
	else EACH_PART(t, n, incx, incy, EXCHANGE(uint64_t, ((uint64_t *)x)[i], ((uint64_t *)y)[j]));
	return true;
}

// C's NAN has the bits of idem's.
#define CANONICAL(value) __extension__({ __auto_type computed = (value); computed == computed ? computed : NAN; })

GENERIC void multiply(struct type t, ptrdiff_t n, const void *alpha, void *x, ptrdiff_t incx) {
	float single = load(t, alpha, 0);
	double factor = load(t, alpha, 0);
	if (t.single) EACH_PART(t, n, incx, incx, ((float *)x)[j] = CANONICAL(single * ((float *)x)[i]));
	else EACH_PART(t, n, incx, incx, ((double *)x)[j] = CANONICAL(factor * ((double *)x)[i]));
}

GENERIC bool real_scal(struct type t, int layout, const void **arguments) {
	if (!takes(INT(0), arguments[2], INT(3), arguments[1], 1)) return false;
	multiply(t, INT(0), arguments[1], (void *)arguments[2], INT(3));
	return true;
}

GENERIC bool scal(struct type t, int layout, const void **arguments) { return is_real(t, arguments[1]) && real_scal(t, layout, arguments); }

// Adding +0 to y makes an exact zero +0, and leaves the sign of a sum that underflows.
GENERIC bool axpy(struct type t, int layout, const void **arguments) {
	const void *alpha = arguments[1], *x = arguments[2];
	void *y = (void *)arguments[4];
	ptrdiff_t n = INT(0), incx = INT(3), incy = INT(5);
	if (!takes(n, x, incx, y, incy) || !is_real(t, alpha)) return false;
	float single = load(t, alpha, 0);
	double factor = load(t, alpha, 0);
	if (factor == 0) return true;
	if (t.single) EACH_PART(t, n, incx, incy, ((float *)y)[j] = CANONICAL(fmaf(single, ((const float *)x)[i], ((float *)y)[j] + 0.0f)));
	else EACH_PART(t, n, incx, incy, ((double *)y)[j] = CANONICAL(fma(factor, ((const double *)x)[i], ((double *)y)[j] + 0.0)));
	return true;
}

// sizes returns |re| + |im| in each lane of an entry.
GENERIC lanes sizes(struct type t, lanes parts) { return t.parts == 1 ? absolute(parts) : rounded(t, absolute(parts) + crossed(absolute(parts))); }

GENERIC bool iamax(struct type t, int layout, const void **arguments) {
	struct vector x = {arguments[1], (ptrdiff_t)INT(0) * t.parts, INT(2)};
	if (x.parts <= 0 || x.parts > MOST_SEARCHED || !x.data || x.inc <= 0) return false;
	lanes kept[MOST_SEARCHED / LANES], largest = all(0);
	masks has_nan = {0};
	ptrdiff_t block = 0, part = 0;
	for (; block * LANES < x.parts; block++) {
		kept[block] = sizes(t, padded(t, x, block * LANES));
		largest = larger(largest, kept[block]);
		has_nan |= kept[block] != kept[block];
	}
	if (anywhere(has_nan)) return false;
	largest = larger(largest, crossed(largest));
	largest = larger(largest, (lanes){largest[2], largest[3], largest[0], largest[1]});
	for (block = 0; !anywhere(kept[block] == largest);) block++;
	while (kept[block][part] != largest[0]) part++;
	*(int *)arguments[3] = (block * LANES + part) / t.parts + 1;
	return true;
}

INSTANCES(copy)
INSTANCES(swap)
INSTANCES(scal)
INSTANCE(c, real_scal)
INSTANCE(z, real_scal)
INSTANCES(axpy)
INSTANCES(iamax)

#define ENTRIES(x) \
	[ROUTINE_##x##copy] = x##_copy, [ROUTINE_##x##swap] = x##_swap, [ROUTINE_##x##scal] = x##_scal, [ROUTINE_##x##axpy] = x##_axpy, \
	[ROUTINE_i##x##amax] = x##_iamax

short_call *const short_moves[ROUTINES] = {
	ENTRIES(s), ENTRIES(d), ENTRIES(c), ENTRIES(z), [ROUTINE_csscal] = c_real_scal, [ROUTINE_zdscal] = z_real_scal,
};
