// The short products, with a lane for each part of a column of the result: gemm, gemv and ger.

#include "short_lanes.h"

// An operand's entry (i, j) starts at part (i·down + j·across)·parts.
struct operand {
	const void *data;
	ptrdiff_t down, across;
	bool conjugate;
};

struct scalar {
	double re, im;
};

struct product {
	ptrdiff_t m, n, k;
	struct scalar alpha, beta;
	struct operand a, b, c;
	bool ordered;
};

// The most real terms of an entry, and the most steps on lanes, of which it takes a few to finish each sum.
enum { MOST_TERMS = 64, MOST_STEPS = 256, FINISHING_STEPS = 4 };

GENERIC struct vector column_of(struct type t, const struct operand *x, ptrdiff_t rows, ptrdiff_t column) {
	return (struct vector){(const char *)x->data + column * x->across * t.parts * (t.single ? sizeof(float) : sizeof(double)), rows, x->down};
}

// sum_of_terms returns the closed sum of a[i]·b[i] and its magnitude, in the lanes that exist.
GENERIC struct sum sum_of_terms(struct type t, const lanes *a, const double *b, ptrdiff_t terms, masks exists, lanes *magnitude) {
	// Two chains hide each other's latency.
#define BY_TURNS(first, second) \
	do { \
		ptrdiff_t i = 0; \
		if (terms % 2) first, i++; \
		for (; i < terms; i++) first, i++, second; \
	} while (0)
#define MEASURE(size) size = fused(absolute(a[i]), absolute(all(b[i])), size)
	lanes size = all(0), other_size = all(0);
	BY_TURNS(MEASURE(size), MEASURE(other_size));
	size += other_size;
	masks nonzero = size != 0;
	if (!t.single && __builtin_expect(anywhere(exists & ~nonzero), 0))
		for (ptrdiff_t i = 0; i < terms; i++) nonzero |= (a[i] != 0) & (all(b[i]) != 0);
	*magnitude = size = covered(t, size, nonzero);
	struct sum even = opened(t, size), odd = even;
	BY_TURNS(add(t, &even, a[i], all(b[i])), add(t, &odd, a[i], all(b[i])));
	even = closed(t, even, size), odd = closed(t, odd, size);
	return (struct sum){even.hi + odd.hi, even.lo + odd.lo};
}

// exact_entries certifies alpha·s + beta·c, for a closed sum s of some magnitude.
GENERIC bool exact_entries(struct type t, const struct product *p, struct sum s, lanes size, lanes c, lanes *result) {
	bool crosses = t.parts == 2 && (p->alpha.im != 0 || p->beta.im != 0);
	lanes alpha = all(p->alpha.re), beta = all(p->beta.re), alpha_im = all(p->alpha.im), beta_im = all(p->beta.im);
	lanes magnitude = fused(absolute(alpha), size, absolute(beta * c)), inputs = size + absolute(c);
	if (crosses) {
		magnitude += crossed(fused(absolute(alpha_im), size, absolute(beta_im * c)));
		inputs += crossed(inputs);
	}
	magnitude = covered(t, magnitude, inputs != 0);
	struct sum total = opened(t, magnitude);
	add(t, &total, beta, c);
	add(t, &total, alpha, s.hi);
	total.lo = fused(alpha, s.lo, total.lo);
	if (crosses) {
		add(t, &total, beta_im, times_i(c));
		add(t, &total, alpha_im, times_i(s.hi));
		total.lo = fused(alpha_im, times_i(s.lo), total.lo);
	}
	return certify(t, closed(t, total, magnitude), magnitude, result);
}

// ordered_entries is for real numbers.
GENERIC bool ordered_entries(struct type t, const struct product *p, const lanes *a, const double *b, lanes c, lanes *result) {
	lanes chain = p->beta.re == 0 ? c : rounded(t, p->beta.re * c);
	if (t.single) {
		singles narrow = narrowed(chain);
		for (ptrdiff_t i = 0; i < p->k; i++) {
			singles left = narrowed(p->alpha.re * a[i]);
			for (int lane = 0; lane < LANES; lane++) narrow[lane] = fmaf(left[lane], b[i], narrow[lane]);
		}
		chain = widened(narrow);
	} else {
		for (ptrdiff_t i = 0; i < p->k; i++) chain = fused(p->alpha.re * a[i], all(b[i]), chain);
	}
	*result = chain;
	return !anywhere(chain != chain);
}

GENERIC bool is_zero(struct scalar x) { return x.re == 0 && x.im == 0; }

// A complex product is a real one with twice the rows and terms: a times b's real part, and i·a times its imaginary part.
GENERIC bool multiply(struct type t, const struct product *p) {
	ptrdiff_t rows = p->m * t.parts, terms = p->k * t.parts, blocks = (rows + LANES - 1) / LANES;
	if (p->m <= 0 || p->n <= 0 || p->k <= 0 || is_zero(p->alpha) || !p->a.data || !p->b.data || !p->c.data) return false;
	if (terms > MOST_TERMS || blocks * p->n > MOST_STEPS || blocks * p->n * (terms + FINISHING_STEPS) > MOST_STEPS) return false;

	lanes a[MOST_TERMS], results[MOST_STEPS / FINISHING_STEPS], *result = results;
	double b[MOST_STEPS], *packed = b;
	for (ptrdiff_t column = 0; column < p->n; column++)
		for (ptrdiff_t i = 0; i < p->k; i++) {
			ptrdiff_t at = (i * p->b.down + column * p->b.across) * t.parts;
			*packed++ = load(t, p->b.data, at);
			if (t.parts == 2) *packed++ = p->b.conjugate ? -load(t, p->b.data, at + 1) : load(t, p->b.data, at + 1);
		}
	for (ptrdiff_t row = 0; row < rows; row += LANES) {
		for (ptrdiff_t i = 0; i < p->k; i++) {
			lanes entries = padded(t, column_of(t, &p->a, rows, i), row);
			a[i * t.parts] = entries = t.parts == 2 && p->a.conjugate ? conjugated(entries) : entries;
			if (t.parts == 2) a[2 * i + 1] = times_i(entries);
		}
		masks exists = (masks){0, 1, 2, 3} < rows - row;
		for (ptrdiff_t column = 0; column < p->n; column++, result++) {
			lanes size, c = is_zero(p->beta) ? all(0) : padded(t, column_of(t, &p->c, rows, column), row);
			if (t.parts == 1 && p->ordered) {
				if (!ordered_entries(t, p, a, b + column * terms, c, result)) return false;
				continue;
			}
			struct sum s = sum_of_terms(t, a, b + column * terms, terms, exists, &size);
			if (!exact_entries(t, p, s, size, c, result)) return false;
		}
	}
	result = results;
	for (ptrdiff_t row = 0; row < rows; row += LANES)
		for (ptrdiff_t column = 0; column < p->n; column++) put(t, column_of(t, &p->c, rows, column), row, *result++);
	return true;
}

GENERIC struct scalar scalar(struct type t, const void *x) { return (struct scalar){load(t, x, 0), t.parts == 2 ? load(t, x, 1) : 0}; }

// matrix describes an argument that is rows×cols once its flag has been applied. Its data are null if it is bad.
GENERIC struct operand matrix(int layout, const char *flag, const void *data, int rows, int cols, int ld) {
	char letter = *flag & ~('a' - 'A');
	bool by_columns = (layout == COLUMN_MAJOR) == (letter == 'N');
	bool good = (layout == COLUMN_MAJOR || layout == ROW_MAJOR) && (letter == 'N' || letter == 'T' || letter == 'C') && ld >= (by_columns ? rows : cols);
	return (struct operand){good ? data : NULL, by_columns ? 1 : ld, by_columns ? ld : 1, letter == 'C'};
}

// line describes a vector, as a matrix of one row or one column.
GENERIC struct operand line(const void *data, int inc, bool conjugate) { return (struct operand){inc > 0 ? data : NULL, inc, inc, conjugate}; }

GENERIC bool gemm(struct type t, int layout, const void **arguments) {
	int m = INT(2), n = INT(3), k = INT(4);
	bool ordered = short_calls == SHORT_ORDERED;
	if (ordered && t.parts == 2) return false;
	return multiply(t, &(struct product){m, n, k, scalar(t, arguments[5]), scalar(t, arguments[10]),
		matrix(layout, arguments[0], arguments[6], m, k, INT(7)), matrix(layout, arguments[1], arguments[8], k, n, INT(9)),
		matrix(layout, "N", arguments[11], m, n, INT(12)), ordered});
}

GENERIC bool gemv(struct type t, int layout, const void **arguments) {
	bool plain = (*(const char *)arguments[0] & ~('a' - 'A')) == 'N';
	int m = INT(plain ? 1 : 2), k = INT(plain ? 2 : 1);
	return multiply(t, &(struct product){m, 1, k, scalar(t, arguments[3]), scalar(t, arguments[8]), matrix(layout, arguments[0], arguments[4], m, k, INT(5)),
		line(arguments[6], INT(7), false), line(arguments[9], INT(10), false), false});
}

GENERIC bool outer_product(struct type t, bool conjugate, int layout, const void **arguments) {
	int m = INT(0), n = INT(1);
	return multiply(t, &(struct product){m, n, 1, scalar(t, arguments[2]), {1, 0}, line(arguments[3], INT(4), false),
		line(arguments[5], INT(6), conjugate), matrix(layout, "N", arguments[7], m, n, INT(8)), false});
}

GENERIC bool geru(struct type t, int layout, const void **arguments) { return outer_product(t, false, layout, arguments); }

GENERIC bool gerc(struct type t, int layout, const void **arguments) { return outer_product(t, true, layout, arguments); }
