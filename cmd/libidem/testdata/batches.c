// Tests idem_batch.h: each member against a single call or a known result, and info.

#include <complex.h>
#include <idem_batch.h>

#include "check.h"

enum { ROW = IDEM_ROW_MAJOR, COL = IDEM_COL_MAJOR, N = IDEM_NO_TRANS, T = IDEM_TRANS };
enum { FIXED = IDEM_BATCH_FIXED, VARIABLE = IDEM_BATCH_VARIABLE };

#define INT(value) (&(const int){value})

// There are more members than the library describes at once.
enum { COUNT = 5000, SIDE = 7 };

static int transa[COUNT], transb[COUNT], m[COUNT], n[COUNT], k[COUNT], ld[COUNT], info[COUNT];
static double alpha[COUNT], beta[COUNT];

static void test_gemm(int layout, int form, int arithmetic) {
	enum { BAD = COUNT - 3 };
	static const double *a[COUNT], *b[COUNT];
	static double *c[COUNT];
	for (int i = 0; i < COUNT; i++) {
		transa[i] = N + i % 2, transb[i] = T - i / 2 % 2, m[i] = SIDE - i % 8, n[i] = SIDE - i % 5, k[i] = SIDE - i % 3;
		ld[i] = i == BAD ? 0 : SIDE, alpha[i] = entry(4, i, 0), beta[i] = entry(5, i, 0);
		a[i] = column_major(3 * i, SIDE, SIDE), b[i] = column_major(3 * i + 1, SIDE, SIDE), c[i] = column_major(3 * i + 2, SIDE, SIDE);
	}
	idem_options options = in_arithmetic(arithmetic);
	int status = idem_dgemm_batch(layout, transa, transb, m, n, k, alpha, a, ld, b, ld, beta, c, ld, COUNT, form, info, &options);
	if (form == FIXED) OK(status);
	else FAILS(status, IDEM_BAD_ARGUMENT, "info[4997]: lda");
	for (int i = 0; i < COUNT; i++) {
		int j = form == FIXED ? 0 : i;
		double *want = column_major(3 * i + 2, SIDE, SIDE);
		if (j != BAD) OK(idem_dgemm(layout, transa[j], transb[j], m[j], n[j], k[j], alpha[j], a[i], SIDE, b[i], SIDE, beta[j], want, SIDE, &options));
		CHECK(info[i] == (j == BAD ? -9 : 0) && memcmp(c[i], want, sizeof(double[SIDE][SIDE])) == 0);
		free(want), free(c[i]), free((void *)a[i]), free((void *)b[i]);
	}
}

static void test_lu(int form) {
	enum { SINGULAR = COUNT - 2 };
	static double *a[COUNT], *b[COUNT], *again[COUNT];
	static int pivots[COUNT][SIDE], *ipiv[COUNT];
	for (int i = 0; i < COUNT; i++) {
		transa[i] = N, n[i] = SIDE - i % 4, k[i] = 2, ld[i] = SIDE, ipiv[i] = pivots[i];
		a[i] = column_major(i, SIDE, SIDE), b[i] = column_major(1, SIDE, 2), again[i] = column_major(1, SIDE, 2);
	}
	memset(a[SINGULAR] + 2 * SIDE, 0, sizeof(double[SIDE]));
	FAILS(idem_dgesv_batch(COL, n, k, a, ld, ipiv, b, ld, COUNT, form, info, NULL), IDEM_SINGULAR, "column 3");
	CHECK(info[SINGULAR] == 3);
	OK(idem_dgetrs_batch(COL, transa, n, k, (const double **)a, ld, (const int **)ipiv, again, ld, SINGULAR, form, NULL, NULL));
	for (int i = 0; i < SINGULAR; i++) {
		double *lu = column_major(i, SIDE, SIDE), *x = column_major(1, SIDE, 2);
		int order = n[form == FIXED ? 0 : i], want[SIDE];
		OK(idem_dgesv(COL, order, 2, lu, SIDE, want, x, SIDE, NULL, NULL));
		CHECK(info[i] == 0 && memcmp(a[i], lu, sizeof(double[SIDE][SIDE])) == 0 && memcmp(ipiv[i], want, order * sizeof(int)) == 0);
		CHECK(memcmp(b[i], x, sizeof(double[2][SIDE])) == 0 && memcmp(again[i], x, sizeof(double[2][SIDE])) == 0);
		free(lu), free(x);
	}
}

static void test_other_routines(void) {
	double definite[] = {4, 2, 99, 10}, indefinite[] = {1, 2, 99, 1}, solved[] = {10, 32}, kept[] = {5, 6};
	int info[2];
	FAILS(idem_dposv_batch(COL, INT(IDEM_LOWER), INT(2), INT(1), (double *[]){indefinite, definite}, INT(2), (double *[]){kept, solved}, INT(2), 2, FIXED, info, NULL),
		IDEM_NOT_POSITIVE_DEFINITE, "column 2");
	CHECK(info[0] == 2 && info[1] == 0 && kept[0] == 5 && solved[0] == 1 && solved[1] == 3);

	const float triangle[] = {2, 99, 1, 4}, *t = triangle, half = 0.5f;
	float x[] = {8, 16}, *b = x;
	OK(idem_strsm_batch(COL, INT(IDEM_LEFT), INT(IDEM_UPPER), INT(N), INT(IDEM_NON_UNIT), INT(2), INT(1), &half, &t, INT(2), &b, INT(2), 1, FIXED, NULL, NULL));
	CHECK(x[0] == 1 && x[1] == 2);
	OK(idem_strmm_batch(ROW, INT(IDEM_RIGHT), INT(IDEM_LOWER), INT(T), INT(IDEM_UNIT), INT(1), INT(2), &half, &t, INT(2), &b, INT(2), 1, FIXED, NULL, NULL));
	CHECK(x[0] == 0.5f && x[1] == 1.5f);

	// The scalars of herk are real.
	float complex z = 3 + 4 * I, sums[] = {1, 1};
	const int lower[] = {IDEM_LOWER, IDEM_LOWER}, plain[] = {N, N}, ones[] = {1, 1};
	OK(idem_cherk_batch(COL, lower, plain, ones, ones, (float[]){1, 2}, (const void *[]){&z, &z}, ones, (float[]){3, 4},
		(void *[]){sums, sums + 1}, ones, 2, VARIABLE, NULL, NULL));
	CHECK(sums[0] == 28 && sums[1] == 54);

	double complex tall[] = {1, 4 * I, 2};
	int pivot = 0;
	OK(idem_zgetrf_batch(COL, INT(3), INT(1), (void *[]){tall}, INT(3), (int *[]){&pivot}, 1, FIXED, NULL, NULL));
	CHECK(pivot == 2 && tall[0] == 4 * I && tall[1] == -0.25 * I);
}

static void test_bad_arguments(void) {
	double first[] = {1, 2}, second[] = {1, 2}, *a[] = {first, second};
	int pivots[] = {7, 7}, *ipiv[] = {pivots, pivots + 1};
	const int twos[] = {2, 2}, ones[] = {1, 1};
	FAILS(idem_dgetrf_batch(COL, twos, ones, a, ones, ipiv, 2, FIXED, info, NULL), IDEM_BAD_ARGUMENT, "lda");
	CHECK(info[0] == -5 && info[1] == -5);
	FAILS(idem_dgetrf_batch(COL, twos, ones, (double *[]){first, NULL}, twos, ipiv, 2, FIXED, info, NULL), IDEM_BAD_ARGUMENT, "a is null");
	CHECK(info[0] == -4 && info[1] == -4);
	FAILS(idem_dgetrf_batch(COL, twos, NULL, a, twos, ipiv, 2, VARIABLE, info, NULL), IDEM_BAD_ARGUMENT, "n is null");
	CHECK(info[0] == -1 && info[1] == -1);
	FAILS(idem_dgetrf_batch(0, twos, ones, a, twos, ipiv, 2, FIXED, info, NULL), IDEM_BAD_ARGUMENT, "layout");
	FAILS(idem_dgetrf_batch(COL, twos, ones, a, twos, ipiv, -2, FIXED, info, NULL), IDEM_BAD_ARGUMENT, "batch_count");
	FAILS(idem_dgetrf_batch(COL, twos, ones, a, twos, ipiv, 2, 0, info, NULL), IDEM_BAD_ARGUMENT, "batch_opts");
	FAILS(idem_dgetrs_batch(COL, INT(0), ones, ones, (const double **)a, ones, (const int **)ipiv, a, ones, 1, FIXED, info, NULL), IDEM_BAD_ARGUMENT, "trans");
	OK(idem_dgetrf_batch(COL, NULL, NULL, NULL, NULL, NULL, 0, FIXED, NULL, NULL));
	CHECK(first[0] == 1 && second[0] == 1 && pivots[0] == 7 && pivots[1] == 7);

	FAILS(idem_dgetrf_batch(COL, twos, ones, a, twos, (int *[]){NULL, pivots + 1}, 2, VARIABLE, info, NULL), IDEM_BAD_ARGUMENT, "ipiv is null");
	CHECK(info[0] == -6 && info[1] == 0 && first[0] == 1 && second[0] == 2 && pivots[1] == 2);
}

int main(void) {
	test_gemm(COL, FIXED, IDEM_EXACT);
	test_gemm(ROW, FIXED, IDEM_ORDERED);
	test_gemm(ROW, VARIABLE, IDEM_EXACT);
	test_gemm(COL, VARIABLE, IDEM_ORDERED);
	test_lu(FIXED);
	test_lu(VARIABLE);
	test_other_routines();
	test_bad_arguments();
}
