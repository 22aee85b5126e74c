// The short calls whose lanes share the terms of one sum: dot, nrm2 and asum.

#include "short_lanes.h"

enum { MOST_DOT_PARTS = 512, CHAINS = 4 };

// The terms of a sum are x·y, or the squares or the magnitudes of x's parts.
enum terms { PRODUCTS, SQUARES, MAGNITUDES };

// A total has the real part in its even lanes. The odd ones have the imaginary part, or else repeat it.
struct total {
	struct sum sum;
	lanes magnitude;
};

// joined adds up all lanes of the chains. In a complex product the odd chains meet y crossed.
GENERIC lanes joined(bool is_complex, const lanes chains[CHAINS], lanes even_signs, lanes odd_signs) {
	lanes even = chains[0] + chains[2], odd = chains[1] + chains[3];
	if (is_complex) even *= even_signs, odd *= odd_signs;
	else even = odd = even + odd;
	lanes pairs = (lanes){even[0], odd[0], even[2], odd[2]} + (lanes){even[1], odd[1], even[3], odd[3]};
	return pairs + (lanes){pairs[2], pairs[3], pairs[0], pairs[1]};
}

#define STEP(fetch, at, way, statement) \
	for (int part = 0; part < width; part++) { \
		int chain = way * width + part; \
		lanes a = fetch(t, x, at), b = terms == PRODUCTS ? fetch(t, y, at) : terms == SQUARES ? a : all(1); \
		if (terms == MAGNITUDES) a = absolute(a); \
		if (part == 1) b = crossed(b); \
		statement; \
	}

// EACH_TERM runs a statement on the factors a and b, and the chain that takes them.
#define EACH_TERM(statement) \
	do { \
		ptrdiff_t i = 0; \
		for (; i + CHAINS / width * LANES <= x.parts; i += CHAINS / width * LANES) \
			_Pragma("GCC unroll 4") for (int way = 0; way < CHAINS / width; way++) STEP(whole, i + way * LANES, way, statement) \
		for (; i < x.parts; i += LANES) STEP(padded, i, 0, statement) \
	} while (0)

GENERIC struct total total_of(struct type t, enum terms terms, struct vector x, struct vector y, bool conjugate) {
	const int width = terms == PRODUCTS ? t.parts : 1;
	lanes sizes[CHAINS] = {0}, offsets[CHAINS], highs[CHAINS], lows[CHAINS], plus = all(1), mixed = conjugated(plus);
	struct sum sums[CHAINS] = {0};
	EACH_TERM({
		sizes[chain] = terms == PRODUCTS ? fused(absolute(a), absolute(b), sizes[chain]) : fused(a, b, sizes[chain]);
		if (t.single) add(t, &sums[chain], a, b);
	});
	lanes magnitude = joined(width == 2, sizes, plus, plus);
	masks nonzero = ~(masks){0};
	if (!t.single && __builtin_expect(anywhere(magnitude == 0), 0)) {
		lanes counts[CHAINS] = {0};
		EACH_TERM(counts[chain] += (lanes)((masks)plus & (a != 0) & (b != 0)));
		nonzero = joined(width == 2, counts, plus, plus) != 0;
	}
	magnitude = covered(t, magnitude, nonzero);
	for (int chain = 0; chain < CHAINS; chain++) offsets[chain] = width == 2 ? all(magnitude[chain % 2]) : magnitude;
	if (!t.single) {
		for (int chain = 0; chain < CHAINS; chain++) sums[chain] = opened(t, offsets[chain]);
		EACH_TERM(add(t, &sums[chain], a, b));
	}
	for (int chain = 0; chain < CHAINS; chain++) highs[chain] = closed(t, sums[chain], offsets[chain]).hi, lows[chain] = sums[chain].lo;
	lanes even_signs = conjugate ? plus : mixed, odd_signs = conjugate ? mixed : plus;
	return (struct total){{joined(width == 2, highs, even_signs, odd_signs), joined(width == 2, lows, even_signs, odd_signs)}, magnitude};
}

// take_total sums the vector in arguments 0 to 2, and for PRODUCTS that in the next two, if they are short and go forwards.
GENERIC bool take_total(struct type t, enum terms terms, bool conjugate, const void **arguments, struct total *total) {
	ptrdiff_t parts = (ptrdiff_t)INT(0) * t.parts;
	struct vector x = {arguments[1], parts, INT(2)}, y = terms == PRODUCTS ? (struct vector){arguments[3], parts, INT(4)} : x;
	if (parts <= 0 || parts > MOST_DOT_PARTS || !x.data || !y.data || x.inc <= 0 || y.inc <= 0) return false;
	if (x.inc == 1 && y.inc == 1) *total = total_of(t, terms, (struct vector){x.data, parts, 1}, (struct vector){y.data, parts, 1}, conjugate);
	else *total = total_of(t, terms, x, y, conjugate);
	return true;
}

GENERIC bool store_if_sure(struct type t, struct total total, int parts, const void *result) {
	lanes values;
	if (!certify(t, total.sum, total.magnitude, &values)) {
		// Magnitudes do not cancel, so their sum is a NaN only if a term is.
		if (anywhere(total.magnitude == total.magnitude)) return false;
		values = all(NAN);
	}
	for (int part = 0; part < parts; part++) store(t, result, part, values[part]);
	return true;
}

GENERIC bool dotu(struct type t, int layout, const void **arguments) {
	struct total total;
	return take_total(t, PRODUCTS, false, arguments, &total) && store_if_sure(t, total, t.parts, arguments[5]);
}

GENERIC bool dotc(struct type t, int layout, const void **arguments) {
	struct total total;
	return take_total(t, PRODUCTS, true, arguments, &total) && store_if_sure(t, total, t.parts, arguments[5]);
}

GENERIC bool asum(struct type t, int layout, const void **arguments) {
	struct total total;
	return take_total(t, MAGNITUDES, false, arguments, &total) && store_if_sure(t, total, 1, arguments[3]);
}

// root_if_sure corrects the root of the magnitude, which need not wait for the sum.
GENERIC bool root_if_sure(struct type t, struct total squares, const void *result) {
	double root = sqrt(squares.magnitude[0]), rest = 0;
	if (!t.single && root != 0) {
		if (root < 0x1p-400) return false;
		rest = (fma(-root, root, squares.sum.hi[0]) + squares.sum.lo[0]) * (0.5 / root);
	}
	return store_if_sure(t, (struct total){{all(root), all(rest)}, all(root)}, 1, result);
}

// scaled_nrm2 is for doubles whose squares overflow or underflow. It leaves a subnormal result, which would round twice.
static VECTORIZED __attribute__((noinline)) bool scaled_nrm2(int parts, double scale, const void **arguments) {
	struct vector x = {arguments[1], (ptrdiff_t)INT(0) * parts, INT(2)};
	lanes scaled[MOST_DOT_PARTS / LANES];
	for (ptrdiff_t i = 0; i < x.parts; i += LANES) scaled[i / LANES] = scale * (parts == 1 ? padded(TYPE_d, x, i) : padded(TYPE_z, x, i));
	double root;
	x = (struct vector){scaled, x.parts, 1};
	if (!root_if_sure(TYPE_d, total_of(TYPE_d, SQUARES, x, x, false), &root) || root < 0x1p-1021 * scale) return false;
	store(TYPE_d, arguments[3], 0, root / scale);
	return true;
}

GENERIC bool nrm2(struct type t, int layout, const void **arguments) {
	struct total squares;
	if (!take_total(t, SQUARES, false, arguments, &squares)) return false;
	if (root_if_sure(t, squares, arguments[3])) return true;
	double size = squares.magnitude[0];
	return !t.single && (size < 0x1p-800 || size > 0x1p1000) && scaled_nrm2(t.parts, size > 1 ? 0x1p-600 : 0x1p600, arguments);
}
