// The short calls that treat each entry alone: copy, swap, scal, axpy by a real factor, and iamax.

#include <math.h>
#include <string.h>

#include "short.h"

enum { MOST_ENTRIES = 1024, MOST_RANKED = 256 };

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

// rank returns the bits of |re| + |im|, whose order is that of the numbers, with NaNs above them.
GENERIC int64_t rank(struct type t, const void *x, ptrdiff_t entry) {
	double magnitude = fabs(load(t, x, entry * t.parts));
	if (t.parts == 2) magnitude += fabs(load(t, x, entry * 2 + 1));
	if (t.parts == 2 && t.single) magnitude = fabsf(((const float *)x)[entry * 2]) + fabsf(((const float *)x)[entry * 2 + 1]);
	int64_t bits;
	memcpy(&bits, &magnitude, sizeof bits);
	return bits;
}

GENERIC bool iamax(struct type t, int layout, const void **arguments) {
	const int64_t infinity = 0x7ffL << 52;
	const void *x = arguments[1];
	ptrdiff_t n = INT(0), incx = INT(2), first = 0;
	int64_t ranks[MOST_RANKED], largest = 0;
	if (n > MOST_RANKED || !takes(n, x, incx, x, incx)) return false;
	if (incx == 1) for (ptrdiff_t i = 0; i < n; i++) ranks[i] = rank(t, x, i);
	else for (ptrdiff_t i = 0; i < n; i++) ranks[i] = rank(t, x, i * incx);
	for (ptrdiff_t i = 0; i < n; i++) largest = ranks[i] > largest ? ranks[i] : largest;
	if (largest > infinity) return false;
	while (ranks[first] != largest) first++;
	*(int *)arguments[3] = first + 1;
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
