// The short calls that sum products: dot, nrm2, gemv, gemm, and axpy by a complex factor.
// They work on four doubles at a time, whatever the number type.

#include <math.h>
#include <string.h>

#include "short.h"

enum { LANES = 4 };
typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t masks __attribute__((vector_size(sizeof(lanes))));
typedef float singles __attribute__((vector_size(LANES * sizeof(float))));

#define EACH_LANE(value) {value(0), value(1), value(2), value(3)}

GENERIC lanes all(double x) { return (lanes){x, x, x, x}; }

GENERIC lanes absolute(lanes x) { return (lanes)((masks)x & INT64_MAX); }

GENERIC double total(lanes x) { return (x[0] + x[2]) + (x[1] + x[3]); }

#if defined(__x86_64__)
#include <immintrin.h>
GENERIC lanes fused(lanes a, lanes b, lanes c) { return _mm256_fmadd_pd(a, b, c); }
GENERIC bool everywhere(masks m) { return _mm256_movemask_pd((lanes)m) == 0xf; }
#else
#define FUSED(i) fma(a[i], b[i], c[i])
GENERIC lanes fused(lanes a, lanes b, lanes c) { return (lanes)EACH_LANE(FUSED); }
GENERIC bool everywhere(masks m) { return m[0] & m[1] & m[2] & m[3]; }
#endif

GENERIC lanes rounded(struct type t, lanes x) { return t.single ? __builtin_convertvector(__builtin_convertvector(x, singles), lanes) : x; }

// A sum is hi + lo.
struct sum {
	lanes hi, lo;
};

// The sum of the terms' magnitudes starts from TINY, which covers underflow. CHARGE times it covers every error.
static const double TINY = 0x1p-900, CHARGE = 0x1p-88;

// add takes a step of a sum whose hi started from 4 times that magnitude.
GENERIC void add(struct sum *s, lanes a, lanes b) {
	lanes next = fused(a, b, s->hi);
	s->lo += fused(a, b, s->hi - next);
	s->hi = next;
}

GENERIC struct sum two_sum(lanes a, lanes b) {
	lanes hi = a + b, b_part = hi - a;
	return (struct sum){hi, (a - (hi - b_part)) + (b - b_part)};
}

// certify rounds a value that lies within half the bound of s. It clears *sure in the lanes that leave doubt.
GENERIC lanes certify(struct type t, struct sum s, lanes bound, masks *sure) {
	if (t.single) bound = fused(all(0x1p-50), absolute(s.hi), bound); // The doubles must enclose the value.
	lanes above = rounded(t, s.hi + (s.lo + bound)), below = rounded(t, s.hi + (s.lo - bound));
	*sure &= ((masks)above == (masks)below) & (above - below == 0);
	return above;
}

// ---- Long sums, whose lanes share the terms ----

enum { MOST_TERMS = 256 };

// four loads parts from i on, with zeros from n on.
GENERIC lanes four(struct type t, const void *x, ptrdiff_t inc, ptrdiff_t i, ptrdiff_t n) {
#define PART(lane) load(t, x, (i + lane) * inc)
#define PART_OR_ZERO(lane) i + lane < n ? PART(lane) : 0
	return i + LANES <= n ? (lanes)EACH_LANE(PART) : (lanes)EACH_LANE(PART_OR_ZERO);
}

// products returns the sum in every lane, and the magnitude.
GENERIC double products(struct type t, ptrdiff_t n, const void *x, ptrdiff_t incx, const void *y, ptrdiff_t incy, struct sum *sum) {
	lanes a[MOST_TERMS / LANES], b[MOST_TERMS / LANES], sizes[2] = {0};
	ptrdiff_t count = (n + 2 * LANES - 1) / (2 * LANES) * 2;
	for (ptrdiff_t i = 0; i < count; i += 2)
		for (int half = 0; half < 2; half++) {
			a[i + half] = four(t, x, incx, (i + half) * LANES, n);
			b[i + half] = four(t, y, incy, (i + half) * LANES, n);
			sizes[half] = fused(absolute(a[i + half]), absolute(b[i + half]), sizes[half]);
		}
	double magnitude = TINY + total(sizes[0] + sizes[1]);
	lanes offset = all(4 * magnitude);
	struct sum even = {offset, {0}}, odd = even;
	for (ptrdiff_t i = 0; i < count; i += 2) {
		add(&even, a[i], b[i]);
		add(&odd, a[i + 1], b[i + 1]);
	}
	*sum = (struct sum){all(total((even.hi - offset) + (odd.hi - offset))), all(total(even.lo + odd.lo))};
	return magnitude;
}

GENERIC bool store_if_sure(struct type t, struct sum s, double bound, const void *result) {
	masks sure = ~(masks){0};
	double value = certify(t, s, all(bound), &sure)[0];
	if (sure[0]) store(t, result, 0, value);
	return sure[0];
}

GENERIC bool dot(struct type t, int layout, const void **arguments) {
	const void *x = arguments[1], *y = arguments[3];
	int n = INT(0), incx = INT(2), incy = INT(4);
	struct sum s;
	if (n <= 0 || n > MOST_TERMS || !x || !y || incx <= 0 || incy <= 0) return false;
	double magnitude = incx == 1 && incy == 1 ? products(t, n, x, 1, y, 1, &s) : products(t, n, x, incx, y, incy, &s);
	return store_if_sure(t, s, CHARGE * magnitude, arguments[5]);
}

GENERIC bool nrm2(struct type t, int layout, const void **arguments) {
	const void *x = arguments[1];
	int n = INT(0), incx = INT(2);
	struct sum s;
	if (n <= 0 || n > MOST_TERMS / t.parts || !x || incx <= 0 || (t.parts == 2 && incx != 1)) return false;
	if (incx == 1) products(t, n * t.parts, x, 1, x, 1, &s);
	else products(t, n, x, incx, x, incx, &s);
	s = two_sum(s.hi, s.lo);
	if (!(s.hi[0] >= 0x1p-800)) return false;
	double root = sqrt(s.hi[0]), rest = (fma(-root, root, s.hi[0]) + s.lo[0]) / (2 * root);
	return store_if_sure(t, (struct sum){all(root), all(rest)}, 2 * CHARGE * root, arguments[3]);
}

// ---- Small products, with a lane for each row of the result ----

// An operand's entry (i, j) starts at part (i·down + j·across)·parts.
struct operand {
	const void *data;
	ptrdiff_t down, across;
	bool conjugate;
};

struct product {
	ptrdiff_t m, n, k;
	double alpha, beta;
	struct operand a, b, c;
	bool ordered;
};

// In lanes: the most of A and of C, and the most steps, counting 4 to finish each sum.
enum { MOST_PACKED = 64, MOST_RESULTS = 32, MOST_STEPS = 256 };

// A complex product is a real one with twice the rows and terms, in which a is [re −im; im re].
GENERIC double part_of_a(struct type t, const struct operand *a, ptrdiff_t row, ptrdiff_t term) {
	ptrdiff_t at = (row / t.parts * a->down + term / t.parts * a->across) * t.parts;
	if (t.parts == 1 || row % 2 == term % 2) return load(t, a->data, at);
	return (row % 2 == 1) != a->conjugate ? load(t, a->data, at + 1) : -load(t, a->data, at + 1);
}

GENERIC ptrdiff_t place(struct type t, const struct operand *x, ptrdiff_t row, ptrdiff_t column) {
	return (row / t.parts * x->down + column * x->across) * t.parts + row % t.parts;
}

GENERIC lanes exact_entries(struct type t, const struct product *p, const lanes *a, const double *b, ptrdiff_t terms, lanes c, masks *sure) {
	lanes magnitude = all(TINY), alpha = all(p->alpha), beta = all(p->beta);
	for (ptrdiff_t i = 0; i < terms; i++) magnitude = fused(absolute(a[i]), absolute(all(b[i])), magnitude);
	struct sum s = {4 * magnitude, {0}};
	for (ptrdiff_t i = 0; i < terms; i++) add(&s, a[i], all(b[i]));
	s.hi -= 4 * magnitude;

	lanes scaled = alpha * s.hi, old = beta * c;
	lanes dropped = fused(alpha, s.lo, fused(alpha, s.hi, -scaled)) + fused(beta, c, -old);
	s = two_sum(scaled, old);
	s.lo += dropped;
	return certify(t, s, fused(all(CHARGE), fused(absolute(alpha), magnitude, absolute(old)), all(0x1p-1000)), sure);
}

GENERIC lanes ordered_entries(struct type t, const struct product *p, const lanes *a, const double *b, ptrdiff_t terms, lanes c, masks *sure) {
	lanes chain = p->beta == 0 ? c : rounded(t, p->beta * c);
	if (t.single) {
		singles narrow = __builtin_convertvector(chain, singles);
		for (ptrdiff_t i = 0; i < terms; i++) {
			singles left = __builtin_convertvector(p->alpha * a[i], singles);
			for (int lane = 0; lane < LANES; lane++) narrow[lane] = fmaf(left[lane], b[i], narrow[lane]);
		}
		chain = __builtin_convertvector(narrow, lanes);
	} else {
		for (ptrdiff_t i = 0; i < terms; i++) chain = fused(p->alpha * a[i], all(b[i]), chain);
	}
	*sure &= chain == chain;
	return chain;
}

GENERIC bool multiply(struct type t, const struct product *p) {
	ptrdiff_t rows = p->m * t.parts, terms = p->k * t.parts, blocks = (rows + LANES - 1) / LANES;
	if (p->m <= 0 || p->n <= 0 || p->k <= 0 || p->alpha == 0 || !p->a.data || !p->b.data || !p->c.data) return false;
	if (blocks * terms > MOST_PACKED || blocks * p->n > MOST_RESULTS || blocks * p->n * (terms + 4) > MOST_STEPS) return false;

	// The lanes past the last row repeat it.
#define ROW(lane) (block * LANES + lane < rows ? block * LANES + lane : rows - 1)
#define A_PART(lane) part_of_a(t, &p->a, ROW(lane), term)
#define C_PART(lane) load(t, p->c.data, place(t, &p->c, ROW(lane), column))
	lanes a[MOST_PACKED], results[MOST_RESULTS];
	double b[MOST_PACKED];
	masks sure = ~(masks){0};
	for (size_t block = 0; block < blocks; block++)
		for (size_t term = 0; term < terms; term++) a[block * terms + term] = (lanes)EACH_LANE(A_PART);
	for (size_t column = 0; column < p->n; column++) {
		for (size_t term = 0; term < terms; term++) {
			double part = load(t, p->b.data, place(t, &p->b, term, column));
			b[term] = term % t.parts == 1 && p->b.conjugate ? -part : part;
		}
		for (size_t block = 0; block < blocks; block++) {
			lanes c = p->beta == 0 ? all(0) : (lanes)EACH_LANE(C_PART), *left = a + block * terms;
			results[column * blocks + block] =
				p->ordered ? ordered_entries(t, p, left, b, terms, c, &sure) : exact_entries(t, p, left, b, terms, c, &sure);
		}
	}
	if (!everywhere(sure)) return false;
	for (size_t column = 0; column < p->n; column++)
		for (size_t block = 0; block < blocks; block++)
			for (size_t lane = 0; lane < LANES; lane++)
				store(t, p->c.data, place(t, &p->c, ROW(lane), column), results[column * blocks + block][lane]);
	return true;
}

// matrix describes an argument that is rows×cols once its flag has been applied. Its data are null if it is bad.
GENERIC struct operand matrix(int layout, const char *flag, const void *data, int rows, int cols, int ld) {
	char letter = *flag & ~('a' - 'A');
	bool by_columns = (layout == COLUMN_MAJOR) == (letter == 'N');
	bool good = (layout == COLUMN_MAJOR || layout == ROW_MAJOR) && (letter == 'N' || letter == 'T' || letter == 'C') && ld >= (by_columns ? rows : cols);
	return (struct operand){good ? data : NULL, by_columns ? 1 : ld, by_columns ? ld : 1, letter == 'C'};
}

GENERIC struct operand column(const void *data, int inc) { return (struct operand){inc > 0 ? data : NULL, inc, 0, false}; }

GENERIC bool gemm(struct type t, int layout, const void **arguments) {
	int m = INT(2), n = INT(3), k = INT(4);
	bool ordered = short_calls == SHORT_ORDERED;
	if (!is_real(t, arguments[5]) || !is_real(t, arguments[10]) || (ordered && t.parts == 2)) return false;
	return multiply(t, &(struct product){m, n, k, load(t, arguments[5], 0), load(t, arguments[10], 0),
		matrix(layout, arguments[0], arguments[6], m, k, INT(7)), matrix(layout, arguments[1], arguments[8], k, n, INT(9)),
		matrix(layout, "N", arguments[11], m, n, INT(12)), ordered});
}

GENERIC bool gemv(struct type t, int layout, const void **arguments) {
	bool plain = (*(const char *)arguments[0] & ~('a' - 'A')) == 'N';
	int m = INT(plain ? 1 : 2), k = INT(plain ? 2 : 1);
	if (!is_real(t, arguments[3]) || !is_real(t, arguments[8])) return false;
	return multiply(t, &(struct product){m, 1, k, load(t, arguments[3], 0), load(t, arguments[8], 0),
		matrix(layout, arguments[0], arguments[4], m, k, INT(5)), column(arguments[6], INT(7)), column(arguments[9], INT(10)), false});
}

GENERIC bool complex_dot(struct type t, bool conjugate, const void **arguments) {
	struct operand x = {INT(2) > 0 ? arguments[1] : NULL, 0, INT(2), conjugate};
	return multiply(t, &(struct product){1, 1, INT(0), 1, 0, x, column(arguments[3], INT(4)), column(arguments[5], 1), false});
}

GENERIC bool dotu(struct type t, int layout, const void **arguments) { return complex_dot(t, false, arguments); }

GENERIC bool dotc(struct type t, int layout, const void **arguments) { return complex_dot(t, true, arguments); }

GENERIC bool axpy(struct type t, int layout, const void **arguments) {
	if (is_real(t, arguments[1])) return false;
	return multiply(t, &(struct product){INT(0), 1, 1, 1, 1, column(arguments[2], INT(3)), column(arguments[1], 1), column(arguments[4], INT(5)), false});
}

INSTANCES(gemm)
INSTANCES(gemv)
INSTANCES(nrm2)
INSTANCE(s, dot)
INSTANCE(d, dot)
INSTANCE(c, dotu)
INSTANCE(z, dotu)
INSTANCE(c, dotc)
INSTANCE(z, dotc)
INSTANCE(c, axpy)
INSTANCE(z, axpy)

#define MATRICES(x) [ROUTINE_##x##gemm] = x##_gemm, [ROUTINE_##x##gemv] = x##_gemv
#define COMPLEX(x) [ROUTINE_##x##dotu] = x##_dotu, [ROUTINE_##x##dotc] = x##_dotc, [ROUTINE_##x##axpy] = x##_axpy

short_call *const short_sums[ROUTINES] = {
	MATRICES(s), MATRICES(d), MATRICES(c), MATRICES(z), COMPLEX(c), COMPLEX(z), [ROUTINE_sdot] = s_dot, [ROUTINE_ddot] = d_dot,
	[ROUTINE_snrm2] = s_nrm2, [ROUTINE_dnrm2] = d_nrm2, [ROUTINE_scnrm2] = c_nrm2, [ROUTINE_dznrm2] = z_nrm2,
};
