// Tests what Netlib's testers leave out, in a program that links no other BLAS.

#define _GNU_SOURCE
#include <complex.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../libidem/testdata/values.h"

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition), exit(1)))

#define INT(value) (&(const int){value})

enum { ROW = 101, COL = 102, N = 111, T = 112, C = 113 };

typedef const int *in;
void dgemm_(const char *, const char *, in, in, in, const double *, const double *, in, const double *, in, const double *, double *, in);
void dgesv_(in, in, double *, in, int *, double *, in, int *);
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_dgemv(int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_dscal(int, double, double *, int), cblas_zscal(int, const void *, void *, int);
void cblas_daxpy(int, double, const double *, int, double *, int);
double cblas_ddot(int, const double *, int, const double *, int), dcabs1_(const void *);
size_t cblas_idamax(int, const double *, int);
int lsame_(const char *, const char *);
void cblas_dgemm_batch(int, in, in, in, in, in, const double *, const double **, in, const double **, in, const double *, double **, in, int, in);
void cblas_dgemm_batch_strided(int, int, int, int, int, int, double, const double *, int, int, const double *, int, int, double, double *, int, int, int);
void cblas_cgemm_batch_strided(int, int, int, int, int, int, const void *, const void *, int, int, const void *, int, int, const void *, void *, int, int, int);

extern double early_dot;

static char reported[64];

void xerbla_(const char *name, const int *position, size_t length) { snprintf(reported, sizeof reported, "%.*s:%d", (int)length, name, *position); }

#define REPORTS(call, text) (*reported = 0, call, CHECK(strcmp(reported, text) == 0))

static void test_arithmetic(void) {
	const double cancelling[] = {0x1p53, 1, -0x1p53, 1}, ones[] = {1, 1, 1, 1}, zero = 0;
	double sum;
	dgemm_("no", "transpose", INT(1), INT(1), INT(4), ones, cancelling, INT(1), ones, INT(1), &zero, &sum, INT(1));
	CHECK(sum == (strcmp(getenv("IDEM_ARITH"), "ordered") == 0 ? 1 : 2));
	fesetround(FE_UPWARD);
	CHECK(cblas_ddot(2, (double[]){1, 0x1p-60}, 1, ones, 1) == 1 && fegetround() == FE_UPWARD);
	fesetround(FE_TONEAREST);
	CHECK(early_dot == 11 && dcabs1_((double[]){3, -4}) == 7 && cblas_idamax(0, NULL, 1) == 0);
	CHECK(lsame_("n", "N") && lsame_("1", "1") && !lsame_("n", "T") && !lsame_("@", "`"));
}

// As in Netlib's BLAS, on either side of the length that C serves.
static void test_scal_by_zero(void) {
	for (int n = 4; n < 5000; n *= 30) {
		double x[2][4000] = {{NAN, INFINITY, 3, -3}, {NAN, INFINITY, 3, -3}};
		cblas_dscal(n, 0, x[0], 1);
		cblas_zscal(n / 2, (double[]){0, 0}, x[1], 1);
		for (int i = 0; i < 2; i++) CHECK(memcmp(x[i], (double[]){NAN, NAN, 0, -0.0}, sizeof(double[4])) == 0);
	}
}

static void test_bad_arguments(void) {
	double x[] = {1, 1, 1, 1};
	int ipiv[2], info;
	REPORTS(dgemm_("N", "X", INT(1), INT(1), INT(1), x, x, INT(1), x, INT(1), x, x, INT(1)), "DGEMM :2");
	REPORTS(cblas_dgemm(ROW, N, N, 1, 1, 2, 1, x, 1, x, 1, 0, x, 1), "CBLAS_DGEMM:9");
	REPORTS(cblas_daxpy(1, 1, x, 1, NULL, 1), "CBLAS_DAXPY:5");
	REPORTS(dgesv_(INT(2), INT(1), x, INT(2), ipiv, x, INT(1), &info), "DGESV :7");
	CHECK(info == -7 && x[0] == 1);
	REPORTS(cblas_dgemm_batch_strided(COL, N, N, 2, 1, 1, 1, x, 2, 0, x, 1, 0, 0, x, 2, 1, 2), "CBLAS_DGEMM_BATCH_STRIDED:17");
	REPORTS(cblas_dgemm_batch_strided(COL, N, 0, 1, 1, 1, 1, x, 1, 0, x, 1, 0, 0, x, 1, 1, 2), "CBLAS_DGEMM_BATCH_STRIDED:3");
	REPORTS(cblas_dgemm_batch(COL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, INT(-1)), "CBLAS_DGEMM_BATCH:16");
	const double *members[] = {x};
	REPORTS(cblas_dgemm_batch(COL, INT(N), INT(N), INT(1), INT(-1), INT(1), x, members, INT(1), members, INT(1), x, (double *[]){x}, INT(1), 1, INT(1)),
		"CBLAS_DGEMM_BATCH:5");
}

static void test_batches(void) {
	enum { SIDE = 9, EACH = SIDE * SIDE, COUNT = 5 };
	double *a = column_major(1, EACH, COUNT), *b = column_major(2, EACH, COUNT), *results[COUNT];
	double *want = column_major(3, EACH, COUNT), *got = column_major(3, EACH, COUNT);
	const double *left[COUNT], *right[COUNT], alpha[] = {0.3, 0, -1}, beta[] = {2, 0, 0};
	const int transa[] = {N, N, T}, transb[] = {T, N, N}, m[] = {9, 1, 3}, n[] = {5, 1, 8}, k[] = {7, 1, 9}, ld[] = {SIDE, 1, SIDE};
	for (int i = 0; i < COUNT; i++) {
		int g = i < 2 ? 0 : 2;
		left[i] = a + i * EACH, right[i] = b + i * EACH, results[i] = got + i * EACH;
		cblas_dgemm(ROW, transa[g], transb[g], m[g], n[g], k[g], alpha[g], left[i], SIDE, right[i], SIDE, beta[g], want + i * EACH, SIDE);
		cblas_dgemm(COL, T, N, 4, 6, 8, 0.7, left[i], SIDE, b, 8, -3, want + i * EACH, 5);
	}
	cblas_dgemm_batch(ROW, transa, transb, m, n, k, alpha, left, ld, right, ld, beta, results, ld, 3, (int[]){2, 0, 3});
	cblas_dgemm_batch_strided(COL, T, N, 4, 6, 8, 0.7, a, SIDE, EACH, b, 8, 0, -3, got, 5, EACH, COUNT);
	CHECK(memcmp(got, want, sizeof(double[COUNT][EACH])) == 0);

	float complex z[] = {1 + 2 * I, 3 + 4 * I}, products[] = {1, 1}, i = I;
	cblas_cgemm_batch_strided(ROW, C, N, 1, 1, 1, &i, z, 1, 1, z, 1, 1, z, products, 1, 1, 2);
	CHECK(products[0] == 1 + 7 * I && products[1] == 1 + 27 * I);
}

// fenced returns n numbers that end where the readable memory does.
static double *fenced(int seed, int n) {
	size_t page = getpagesize(), bytes = (n * sizeof(double) / page + 1) * page;
	char *storage = mmap(NULL, bytes + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(storage != MAP_FAILED && mprotect(storage + bytes, page, PROT_NONE) == 0);
	double *x = (double *)(storage + bytes) - n;
	for (int i = 0; i < n; i++) x[i] = entry(seed, i, 0);
	return x;
}

// C gives no lengths, so only the kernels' masks keep them within an array.
static void test_ends_of_arrays(void) {
	for (int n = 1; n < 100; n += 1 + n / 6) {
		double *a = fenced(1, n * n), *c = fenced(2, n * n), *x = fenced(3, n), *y = fenced(4, n);
		int ipiv[n], info;
		for (int flags = 0; flags < 4; flags++) {
			cblas_dgemm(COL, N + flags % 2, N + flags / 2, n, n, n, 1, a, n, a, n, 1, c, n);
			cblas_dgemm_batch_strided(ROW, N + flags % 2, N + flags / 2, n, n, n, 1, a, n, 0, a, n, 0, 1, c, n, 0, 1);
		}
		memcpy(y, x, n * sizeof *x);
		memcpy(c, a, n * n * sizeof *a);
		dgesv_(&n, INT(1), c, &n, ipiv, x, &n, &info);
		cblas_dgemv(COL, N, n, n, -1, a, n, x, 1, 1, y, 1);
		cblas_daxpy(n, 1, y, 1, x, 1);
		CHECK(info == 0 && cblas_ddot(n, y, 1, y, 1) < 1e-20);
	}
}

enum { ORDER = 130, THREADS = 8 };

static double solution[ORDER];

static void solve(double x[ORDER]) {
	double *a = column_major(1, ORDER, ORDER);
	int ipiv[ORDER], info;
	for (int i = 0; i < ORDER; i++) x[i] = 1;
	dgesv_(INT(ORDER), INT(1), a, INT(ORDER), ipiv, x, INT(ORDER), &info);
	CHECK(info == 0);
	free(a);
}

static void *solve_again(void *unused) {
	double x[ORDER];
	for (int round = 0; round < 30; round++) { // enough for the collector to run
		solve(x);
		CHECK(SAME(x, solution));
	}
	return unused;
}

// in_children solves in a line of descendants, and returns the status of the first.
static int in_children(int generations) {
	int status;
	pid_t child = fork();
	if (child == 0) {
		alarm(60);
		solve_again(NULL);
		exit(generations > 1 && in_children(generations - 1));
	}
	CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
	return WEXITSTATUS(status);
}

static void test_threads_and_forks(void) {
	pthread_t threads[THREADS];
	solve(solution);
	for (int i = 0; i < THREADS; i++) {
		CHECK(pthread_create(&threads[i], NULL, solve_again, NULL) == 0);
		CHECK(in_children(1 + i % 3) == 0);
	}
	for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

int main(void) {
	test_arithmetic();
	test_scal_by_zero();
	test_bad_arguments();
	test_batches();
	test_ends_of_arrays();
	test_threads_and_forks();
}
