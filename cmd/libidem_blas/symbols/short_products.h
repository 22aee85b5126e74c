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
	bool transposed; // so that b is the argument named A, which alpha multiplies in an ordered product
};

// The most real terms of an entry, and the most steps on lanes, of which it takes a few to finish each sum.
enum { MOST_TERMS = 64, MOST_STEPS = 420, FINISHING_STEPS = 4 };

GENERIC bool is_zero(struct scalar x) { return x.re == 0 && x.im == 0; }

GENERIC bool is_one(struct scalar x) { return x.re == 1 && x.im == 0; }

GENERIC struct vector column_of(struct type t, const struct operand *x, ptrdiff_t rows, ptrdiff_t column) {
	return (struct vector){(const char *)x->data + column * x->across * t.parts * (t.single ? sizeof(float) : sizeof(double)), rows, x->down};
}

// A tile is the lanes from one row on, in a few columns whose sums hide each other's latency.
enum { MOST_COLUMNS = 4 };

struct tile {
	ptrdiff_t row, column, terms;
	const lanes *a;
	const double *b; // with the terms of each column in a row
};

#define EACH_COLUMN _Pragma("GCC unroll 4") for (int j = 0; j < width; j++)

// EACH_PRODUCT runs a statement on the factors a and b of column j, and the chain that takes them. A narrow tile has two for each column.
#define EACH_PRODUCT(statement) \
	for (ptrdiff_t i = 0; i < tile.terms;) \
		_Pragma("GCC unroll 2") for (int way = 0; way < ways && i < tile.terms; way++, i++) EACH_COLUMN { \
			int chain = way * width + j; \
			lanes a = tile.a[i], b = all(tile.b[j * tile.terms + i]); \
			statement; \
		}

// sum_terms leaves the closed sum of each column and its magnitude, in the lanes that exist.
GENERIC void sum_terms(struct type t, struct tile tile, const int width, masks exists, struct sum sums[MOST_COLUMNS], lanes sizes[MOST_COLUMNS]) {
	const int ways = 2 * width <= MOST_COLUMNS ? 2 : 1;
	masks nonzero[MOST_COLUMNS], zero = {0};
	EACH_PRODUCT(sizes[chain] = fused(absolute(a), absolute(b), sizes[chain]))
	EACH_COLUMN {
		if (ways == 2) sizes[j] += sizes[width + j];
		nonzero[j] = sizes[j] != 0;
		zero |= ~nonzero[j];
	}
	if (!t.single && __builtin_expect(anywhere(exists & zero), 0)) EACH_PRODUCT(nonzero[chain % width] |= (a != 0) & (b != 0))
	EACH_COLUMN {
		sizes[j] = covered(t, sizes[j], nonzero[j]);
		sums[j] = sums[(ways - 1) * width + j] = opened(t, sizes[j]);
	}
	EACH_PRODUCT(add(t, &sums[chain], a, b))
	EACH_COLUMN {
		sums[j] = closed(t, sums[j], sizes[j]);
		if (ways == 1) continue;
		struct sum other = closed(t, sums[width + j], sizes[j]);
		sums[j] = (struct sum){sums[j].hi + other.hi, sums[j].lo + other.lo};
	}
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

// chain_terms continues each column's chain of real numbers. Alpha has multiplied a or b.
GENERIC void chain_terms(struct type t, struct tile tile, const int width, lanes chains[MOST_COLUMNS]) {
	const int ways = 1;
	if (!t.single) {
		EACH_PRODUCT(chains[chain] = fused(a, b, chains[chain]))
		return;
	}
	singles narrow[MOST_COLUMNS];
	EACH_COLUMN narrow[j] = narrowed(chains[j]);
	EACH_PRODUCT(narrow[chain] = fused_singles(narrowed(a), narrowed(b), narrow[chain]))
	EACH_COLUMN chains[j] = widened(narrow[j]);
}

// multiply_tile reports whether it has left the results of all columns.
GENERIC bool multiply_tile(struct type t, const struct product *p, struct tile tile, const int width, lanes *results) {
	ptrdiff_t rows = p->m * t.parts;
	lanes c[MOST_COLUMNS] = {0}, sizes[MOST_COLUMNS] = {0};
	struct sum sums[MOST_COLUMNS];
	bool good = true;
	if (!is_zero(p->beta)) EACH_COLUMN c[j] = padded(t, column_of(t, &p->c, rows, tile.column + j), tile.row);
	if (t.parts == 1 && p->ordered) {
		if (!is_zero(p->beta)) EACH_COLUMN c[j] = rounded(t, p->beta.re * c[j]);
		chain_terms(t, tile, width, c);
		EACH_COLUMN results[j] = c[j], good &= !anywhere(c[j] != c[j]);
		return good;
	}
	sum_terms(t, tile, width, (masks){0, 1, 2, 3} < rows - tile.row, sums, sizes);
	if (is_one(p->alpha) && is_zero(p->beta))
		EACH_COLUMN good &= certify(t, sums[j], sizes[j], &results[j]);
	else
		EACH_COLUMN good &= exact_entries(t, p, sums[j], sizes[j], c[j], &results[j]);
	return good;
}

// A complex product is a real one with twice the rows and terms: a times b's real part, and i·a times its imaginary part.
GENERIC bool multiply(struct type t, const struct product *p) {
	ptrdiff_t rows = p->m * t.parts, terms = p->k * t.parts, blocks = (rows + LANES - 1) / LANES;
	if (p->m <= 0 || p->n <= 0 || p->k <= 0 || is_zero(p->alpha) || !p->a.data || !p->b.data || !p->c.data) return false;
	if (terms > MOST_TERMS || blocks * p->n > MOST_STEPS || blocks * p->n * (terms + FINISHING_STEPS) > MOST_STEPS) return false;

	bool ordered = t.parts == 1 && p->ordered;
	lanes a[MOST_TERMS], results[MOST_STEPS / FINISHING_STEPS], *result = results;
	double b[MOST_STEPS], *packed = b;
	for (ptrdiff_t column = 0; column < p->n; column++)
		for (ptrdiff_t i = 0; i < p->k; i++) {
			ptrdiff_t at = (i * p->b.down + column * p->b.across) * t.parts;
			*packed++ = load(t, p->b.data, at);
			if (t.parts == 2) *packed++ = p->b.conjugate ? -load(t, p->b.data, at + 1) : load(t, p->b.data, at + 1);
		}
	if (ordered && p->transposed && !is_one(p->alpha))
		for (double *entry = b; entry < packed; entry++) *entry *= p->alpha.re;
	for (ptrdiff_t row = 0; row < rows; row += LANES) {
		for (ptrdiff_t i = 0; i < p->k; i++) {
			lanes entries = padded(t, column_of(t, &p->a, rows, i), row);
			if (ordered && !p->transposed) entries *= p->alpha.re;
			a[i * t.parts] = entries = t.parts == 2 && p->a.conjugate ? conjugated(entries) : entries;
			if (t.parts == 2) a[2 * i + 1] = times_i(entries);
		}
		for (ptrdiff_t column = 0; column < p->n; column += MOST_COLUMNS) {
			struct tile tile = {row, column, terms, a, b + column * terms};
			bool good;
			switch (p->n - column) {
			case 1: good = multiply_tile(t, p, tile, 1, result + column); break;
			case 2: good = multiply_tile(t, p, tile, 2, result + column); break;
			case 3: good = multiply_tile(t, p, tile, 3, result + column); break;
			default: good = multiply_tile(t, p, tile, MOST_COLUMNS, result + column);
			}
			if (!good) return false;
		}
		result += p->n;
	}
	result = results;
	for (ptrdiff_t row = 0; row < rows; row += LANES)
		for (ptrdiff_t column = 0; column < p->n; column++) put(t, column_of(t, &p->c, rows, column), row, *result++);
	return true;
}

GENERIC struct operand transposed(struct operand x) { return (struct operand){x.data, x.across, x.down, x.conjugate}; }

// multiply_in lays the lanes along the contiguous lines of c.
GENERIC bool multiply_in(struct type t, int layout, struct product p) {
	if (layout == ROW_MAJOR) p = (struct product){p.n, p.m, p.k, p.alpha, p.beta, transposed(p.b), transposed(p.a), transposed(p.c), p.ordered, true};
	return multiply(t, &p);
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
	return multiply_in(t, layout, (struct product){m, n, k, scalar(t, arguments[5]), scalar(t, arguments[10]),
		matrix(layout, arguments[0], arguments[6], m, k, INT(7)), matrix(layout, arguments[1], arguments[8], k, n, INT(9)),
		matrix(layout, "N", arguments[11], m, n, INT(12)), ordered, false});
}

GENERIC bool gemv(struct type t, int layout, const void **arguments) {
	bool plain = (*(const char *)arguments[0] & ~('a' - 'A')) == 'N';
	int m = INT(plain ? 1 : 2), k = INT(plain ? 2 : 1);
	return multiply(t, &(struct product){m, 1, k, scalar(t, arguments[3]), scalar(t, arguments[8]), matrix(layout, arguments[0], arguments[4], m, k, INT(5)),
		line(arguments[6], INT(7), false), line(arguments[9], INT(10), false), false, false});
}

GENERIC bool outer_product(struct type t, bool conjugate, int layout, const void **arguments) {
	int m = INT(0), n = INT(1);
	return multiply_in(t, layout, (struct product){m, n, 1, scalar(t, arguments[2]), {1, 0}, line(arguments[3], INT(4), false),
		line(arguments[5], INT(6), conjugate), matrix(layout, "N", arguments[7], m, n, INT(8)), false, false});
}

GENERIC bool geru(struct type t, int layout, const void **arguments) { return outer_product(t, false, layout, arguments); }

GENERIC bool gerc(struct type t, int layout, const void **arguments) { return outer_product(t, true, layout, arguments); }
