// Prints a digest of each of many LAPACK operations in four types, at an order that reaches their blocked code.
// lapack_digests.txt has the right ones.

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "../../libidem/testdata/values.h"

enum { N = 136, M = N + 20, ROOM = 2 * M * M, WORK = 8 * M * M };

#define INT(value) (&(int){value})

static int type, info, *const n = INT(N), *const m = INT(M), *const lwork = INT(WORK);
static bool single, is_complex;
static struct {
	double a[ROOM], b[ROOM], u[ROOM], v[ROOM], x[2 * M], y[2 * M], z[2 * M];
	int pivots[2 * M], rank;
} r;
static double work[2 * WORK], rwork[WORK];
static int iwork[WORK];

// With no prototypes, one line calls any type's routine. Each ends with the lengths of up to three flags.
typedef void routine();
#define CALL(real, complex, ...) \
	do { \
		extern routine s##real##_, d##real##_, c##complex##_, z##complex##_; \
		(routine *[]){s##real##_, d##real##_, c##complex##_, z##complex##_}[type](__VA_ARGS__, &info, 1L, 1L, 1L, 1L); \
		if (info != 0) printf("%s gave info %d\n", #real, info); \
	} while (0)
#define SAME_NAME(name, ...) CALL(name, name, __VA_ARGS__)

static void set(void *x, int i, double value) {
	if (single) ((float *)x)[i] = value;
	else ((double *)x)[i] = value;
}

enum shape { GENERAL, HERMITIAN, DEFINITE };

static void fill(void *x, int seed, enum shape shape) {
	for (int j = 0; j < M; j++)
		for (int i = 0; i < M; i++) {
			bool mirrored = shape != GENERAL && i < j;
			double re = mirrored ? entry(seed, j, i) : entry(seed, i, j), im = mirrored ? -entry(seed + 9, j, i) : entry(seed + 9, i, j);
			if (i == j && shape != GENERAL) re += shape == DEFINITE ? 30 : 0, im = 0;
			set(x, (i + j * M) * (1 + is_complex), re);
			if (is_complex) set(x, (i + j * M) * 2 + 1, im);
		}
}

static void *scalar(double value) {
	static double storage;
	set(&storage, 0, value);
	return &storage;
}

static void cholesky(void) { SAME_NAME(potrf, "L", n, r.a, m); }
static void definite_solve(void) { SAME_NAME(posv, "U", n, INT(3), r.a, m, r.b, m); }
static void definite_inverse(void) { cholesky(); SAME_NAME(potri, "L", n, r.a, m); }
static void pivoted_cholesky(void) { SAME_NAME(pstrf, "L", n, r.a, m, r.pivots, &r.rank, scalar(-1), rwork); }
static void indefinite_solve(void) { CALL(sysv, hesv, "L", n, INT(3), r.a, m, r.pivots, r.b, m, work, lwork); }
static void triangular_inverse(void) { SAME_NAME(trtri, "U", "N", n, r.a, m); }
static void lu(void) { SAME_NAME(getrf, n, n, r.a, m, r.pivots); }
static void inverse(void) { lu(); SAME_NAME(getri, n, r.a, m, r.pivots, work, lwork); }
static void condition(void) { lu(); SAME_NAME(gecon, "1", n, r.a, m, scalar(100), r.x, work, is_complex ? (void *)rwork : iwork); }
static void band_solve(void) { SAME_NAME(gbsv, n, INT(40), INT(70), INT(2), r.a, m, r.pivots, r.b, m); }
static void qr(void) { SAME_NAME(geqrf, m, n, r.a, m, r.x, work, lwork); }
static void q_of_qr(void) { qr(); CALL(orgqr, ungqr, m, n, n, r.a, m, r.x, work, lwork); }
static void lq(void) { SAME_NAME(gelqf, n, m, r.a, m, r.x, work, lwork); }
static void least_squares(void) { SAME_NAME(gels, "N", m, n, INT(3), r.a, m, r.b, m, work, lwork); }
static void hessenberg(void) { SAME_NAME(gehrd, n, INT(1), n, r.a, m, r.x, work, lwork); }
static void equilibration(void) { SAME_NAME(geequb, m, n, r.a, m, r.x, r.y, &r.z[0], &r.z[1], &r.z[2]); }

// From here on, the complex routines take other arguments.
static void pivoted_qr(void) {
	if (is_complex) SAME_NAME(geqp3, m, n, r.a, m, r.pivots, r.x, work, lwork, rwork);
	else SAME_NAME(geqp3, m, n, r.a, m, r.pivots, r.x, work, lwork);
}

static void least_squares_by_svd(void) {
	if (is_complex) SAME_NAME(gelsd, m, n, INT(3), r.a, m, r.b, m, r.x, scalar(-1), &r.rank, work, lwork, rwork, iwork);
	else SAME_NAME(gelsd, m, n, INT(3), r.a, m, r.b, m, r.x, scalar(-1), &r.rank, work, lwork, iwork);
}

static void least_squares_by_pivots(void) {
	if (is_complex) SAME_NAME(gelsy, m, n, INT(3), r.a, m, r.b, m, r.pivots, scalar(1e-5), &r.rank, work, lwork, rwork);
	else SAME_NAME(gelsy, m, n, INT(3), r.a, m, r.b, m, r.pivots, scalar(1e-5), &r.rank, work, lwork);
}

static void eigh_by_qr(void) {
	if (is_complex) CALL(syev, heev, "V", "L", n, r.a, m, r.x, work, lwork, rwork);
	else CALL(syev, heev, "V", "L", n, r.a, m, r.x, work, lwork);
}

static void eigh_by_division(void) {
	if (is_complex) CALL(syevd, heevd, "V", "L", n, r.a, m, r.x, work, lwork, rwork, lwork, iwork, lwork);
	else CALL(syevd, heevd, "V", "L", n, r.a, m, r.x, work, lwork, iwork, lwork);
}

static void eigh_by_representations(void) {
#define FIRST "V", "A", "U", n, r.a, m, r.y, r.y, n, n, scalar(0), &r.rank, r.x, r.v, m, r.pivots, work, lwork
	if (is_complex) CALL(syevr, heevr, FIRST, rwork, lwork, iwork, lwork);
	else CALL(syevr, heevr, FIRST, iwork, lwork);
}

static void generalized_eigh(void) {
	fill(r.b, 2, DEFINITE);
	if (is_complex) CALL(sygvd, hegvd, INT(1), "V", "L", n, r.a, m, r.b, m, r.x, work, lwork, rwork, lwork, iwork, lwork);
	else CALL(sygvd, hegvd, INT(1), "V", "L", n, r.a, m, r.b, m, r.x, work, lwork, iwork, lwork);
}

static void eig(void) {
	if (is_complex) SAME_NAME(geev, "N", "V", n, r.a, m, r.x, r.u, m, r.v, m, work, lwork, rwork);
	else SAME_NAME(geev, "N", "V", n, r.a, m, r.x, r.y, r.u, m, r.v, m, work, lwork);
}

static void schur(void) {
	if (is_complex) SAME_NAME(gees, "V", "N", NULL, INT(80), r.a, m, &r.rank, r.x, r.v, m, work, lwork, rwork, iwork);
	else SAME_NAME(gees, "V", "N", NULL, INT(80), r.a, m, &r.rank, r.x, r.y, r.v, m, work, lwork, iwork);
}

static void generalized_eig(void) {
	if (is_complex) SAME_NAME(ggev, "N", "V", INT(40), r.a, m, r.b, m, r.x, r.y, r.u, m, r.v, m, work, lwork, rwork);
	else SAME_NAME(ggev, "N", "V", INT(40), r.a, m, r.b, m, r.x, r.y, r.z, r.u, m, r.v, m, work, lwork);
}

static void svd_by_qr(void) {
	if (is_complex) SAME_NAME(gesvd, "S", "S", m, INT(60), r.a, m, r.x, r.u, m, r.v, m, work, lwork, rwork);
	else SAME_NAME(gesvd, "S", "S", m, INT(60), r.a, m, r.x, r.u, m, r.v, m, work, lwork);
}

static void svd_by_division(void) {
	if (is_complex) SAME_NAME(gesdd, "A", m, n, r.a, m, r.x, r.u, m, r.v, m, work, lwork, rwork, iwork);
	else SAME_NAME(gesdd, "A", m, n, r.a, m, r.x, r.u, m, r.v, m, work, lwork, iwork);
}

// This one needs sines, cosines and arc tangents.
static void cosine_sine(void) {
	int *half = INT(20);
	q_of_qr();
#define BLOCKS "Y", "Y", "Y", m, INT(M / 2), half, r.a, m, (char *)r.a + M / 2 * (single ? 4 : 8) * (1 + is_complex), m, r.y, r.u, m, r.v, m, r.b, m, work, lwork
	if (is_complex) CALL(orcsd2by1, uncsd2by1, BLOCKS, rwork, lwork, iwork);
	else CALL(orcsd2by1, uncsd2by1, BLOCKS, iwork);
}

// The entries are subnormal, so flushing them would show.
static void tiny_qr(void) {
	SAME_NAME(lascl, "G", n, n, single ? (void *)&(float){0x1p30f} : &(double){0x1p30}, scalar(single ? 0x1p-100 : 0x1p-1000), m, n, r.a, m);
	SAME_NAME(geqrf, INT(30), INT(30), r.a, m, r.x, work, lwork);
}

#define OPERATION(name, shape) {#name, name, shape}
static const struct {
	const char *name;
	void (*run)(void);
	enum shape shape;
} operations[] = {
	OPERATION(cholesky, DEFINITE), OPERATION(definite_solve, DEFINITE), OPERATION(definite_inverse, DEFINITE),
	OPERATION(pivoted_cholesky, DEFINITE), OPERATION(indefinite_solve, HERMITIAN), OPERATION(triangular_inverse, DEFINITE),
	OPERATION(lu, GENERAL), OPERATION(inverse, GENERAL), OPERATION(condition, GENERAL), OPERATION(band_solve, GENERAL),
	OPERATION(qr, GENERAL), OPERATION(q_of_qr, GENERAL), OPERATION(lq, GENERAL), OPERATION(pivoted_qr, GENERAL), OPERATION(tiny_qr, GENERAL),
	OPERATION(least_squares, GENERAL), OPERATION(least_squares_by_svd, GENERAL), OPERATION(least_squares_by_pivots, GENERAL),
	OPERATION(eigh_by_qr, HERMITIAN), OPERATION(eigh_by_division, HERMITIAN), OPERATION(eigh_by_representations, HERMITIAN),
	OPERATION(generalized_eigh, HERMITIAN), OPERATION(hessenberg, GENERAL), OPERATION(eig, GENERAL), OPERATION(schur, GENERAL),
	OPERATION(generalized_eig, GENERAL), OPERATION(svd_by_qr, GENERAL), OPERATION(svd_by_division, GENERAL),
	OPERATION(cosine_sine, GENERAL), OPERATION(equilibration, GENERAL),
};

static uint64_t digest(void) {
	uint64_t sum = 0;
	for (size_t i = 0; i < sizeof r / sizeof sum; i++) {
		uint64_t word;
		memcpy(&word, (char *)&r + i * sizeof word, sizeof word);
		sum = (sum ^ word ^ sum >> 31) * 0x9E3779B97F4A7C15u;
	}
	return sum;
}

int main(void) {
	for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
		printf("%s %-24s", getenv("IDEM_ARITH"), operations[i].name);
		for (type = 0; type < 4; type++) {
			single = type % 2 == 0, is_complex = type >= 2;
			memset(&r, 0, sizeof r);
			fill(r.a, 1, operations[i].shape);
			fill(r.b, 2, GENERAL);
			operations[i].run();
			printf(" %016llx", (unsigned long long)digest());
		}
		putchar('\n');
	}
}
