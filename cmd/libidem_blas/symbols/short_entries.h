// The short calls that give each entry two products: rot, and axpy and scal by a complex factor.

#include "short_lanes.h"

enum { MOST_ENTRY_PARTS = 128 };

// two_products certifies f·u + g·v, plus *old if there is one.
GENERIC bool two_products(struct type t, lanes f, lanes u, lanes g, lanes v, const lanes *old, lanes *result) {
	lanes base = old ? *old : all(0);
	lanes magnitude = fused(absolute(f), absolute(u), fused(absolute(g), absolute(v), absolute(base)));
	magnitude = covered(t, magnitude, (lanes)((masks)u | (masks)v | (masks)base) != 0);
	struct sum s = opened(t, magnitude);
	if (old) add(t, &s, all(1), base);
	add(t, &s, f, u);
	add(t, &s, g, v);
	return certify(t, closed(t, s, magnitude), magnitude, result);
}

// take_entries describes the vector whose data and increment are the arguments from first on, if it is short and goes forwards.
GENERIC bool take_entries(struct type t, const void **arguments, int first, struct vector *x) {
	*x = (struct vector){arguments[first], (ptrdiff_t)INT(0) * t.parts, INT(first + 1)};
	return x->parts > 0 && x->parts <= MOST_ENTRY_PARTS && x->data && x->inc > 0;
}

GENERIC void put_all(struct type t, struct vector x, const lanes *results) {
	for (ptrdiff_t i = 0; i < x.parts; i += LANES) put(t, x, i, *results++);
}

GENERIC bool rot(struct type t, int layout, const void **arguments) {
	struct vector x, y;
	if (!take_entries(t, arguments, 1, &x) || !take_entries(t, arguments, 3, &y)) return false;
	lanes c = all(load(t, arguments[5], 0)), s = all(load(t, arguments[6], 0)), results[2][MOST_ENTRY_PARTS / LANES];
	for (ptrdiff_t block = 0; block * LANES < x.parts; block++) {
		lanes u = padded(t, x, block * LANES), v = padded(t, y, block * LANES);
		if (!two_products(t, c, u, s, v, NULL, &results[0][block]) || !two_products(t, -s, u, c, v, NULL, &results[1][block])) return false;
	}
	put_all(t, x, results[0]);
	put_all(t, y, results[1]);
	return true;
}

// complex_multiple sets y to alpha·x, plus y if adds.
GENERIC bool complex_multiple(struct type t, bool adds, const void **arguments) {
	struct vector x, y;
	if (is_real(t, arguments[1]) || !take_entries(t, arguments, 2, &x) || !take_entries(t, arguments, adds ? 4 : 2, &y)) return false;
	lanes re = all(load(t, arguments[1], 0)), im = conjugated(all(-load(t, arguments[1], 1))), results[MOST_ENTRY_PARTS / LANES];
	for (ptrdiff_t block = 0; block * LANES < x.parts; block++) {
		lanes z = padded(t, x, block * LANES), old = padded(t, y, block * LANES);
		if (!two_products(t, re, z, im, crossed(z), adds ? &old : NULL, &results[block])) return false;
	}
	put_all(t, y, results);
	return true;
}

GENERIC bool axpy(struct type t, int layout, const void **arguments) { return complex_multiple(t, true, arguments); }

GENERIC bool scal(struct type t, int layout, const void **arguments) { return complex_multiple(t, false, arguments); }
