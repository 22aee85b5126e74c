// Tests idem.h on inputs whose results are known.

#include <complex.h>
#include <math.h>
#include <sys/mman.h>

#include "check.h"

enum { ROW = IDEM_ROW_MAJOR, COL = IDEM_COL_MAJOR, N = IDEM_NO_TRANS, T = IDEM_TRANS };

static const double cancelling[] = {0x1p53, 1, -0x1p53, 1}, ones[] = {1, 1, 1, 1};

static void test_solve(void) {
	double padded[] = {0, 1, NAN, 2, 0, NAN}, b[] = {3, 4}, x[2];
	idem_report report = IDEM_REPORT_INIT;
	OK(idem_dsolve(ROW, 2, 1, padded, 3, b, 1, x, 1, &report, NULL));
	CHECK(x[0] == 2 && x[1] == 3 && report.converged && report.backward_error == 0 && report.pivot_growth == 1 && report.condition < 4);
	CHECK(report.certificate == IDEM_PROBES && report.rounded_once && report.forward_error == 0);
	OK(idem_dsolve(COL, 2, 1, padded, 3, b, 2, b, 2, NULL, NULL));
	CHECK(b[0] == 4 && b[1] == 1.5);
	OK(idem_dsolve(COL, 0, 1, NULL, 1, NULL, 1, NULL, 1, &report, NULL));

	FAILS(idem_dsolve(COL, 2, 1, ones, 2, b, 2, x, 2, &report, NULL), IDEM_SINGULAR, "column 2");
	CHECK(report.zero_pivot == 2 && x[0] == 2);
	FAILS(idem_dsolve(COL, 2, 1, padded, 2, b, 2, x, 2, &report, NULL), IDEM_NOT_FINITE, "row 1, column 2");
	CHECK(report.zero_pivot == 0);
	const double nearly[] = {1, 1, 1, 1 + 0x1p-52};
	OK(idem_dsolve(COL, 2, 1, nearly, 2, ones, 2, x, 2, &report, NULL));
	CHECK(x[0] == 1 && x[1] == 0 && report.condition >= 0x1p52);
	idem_options proving = IDEM_OPTIONS_INIT;
	proving.prove = 1;
	FAILS(idem_dsolve(COL, 2, 1, nearly, 2, ones, 2, x, 2, &report, &proving), IDEM_NOT_PROVED, "could not be proved");
	CHECK(x[0] == 1 && x[1] == 0 && report.certificate == IDEM_PROBES);
	OK(idem_dsolve(ROW, 2, 1, padded, 3, b, 1, x, 1, &report, &proving));
	CHECK(report.certificate == IDEM_PROOF);
	double singular[] = {4, 0, 0, -4, -4, -1, -7, 5, -1, -1, 3, -1, 1, -3, -5, 0, -6, 4, -2, 0, -2, 3, -2, 3, 4}, five[] = {1, 1, 1, 1, 1};
	FAILS(idem_dsolve(ROW, 5, 1, singular, 5, five, 1, five, 1, &report, NULL), IDEM_ILL_CONDITIONED, "working precision");
	CHECK(report.certificate == IDEM_NO_CERTIFICATE && isinf(report.forward_error));
	const double tiny = 0x1p-1000, huge = 0x1p1000;
	FAILS(idem_dsolve(COL, 1, 1, &tiny, 1, &huge, 1, x, 1, NULL, NULL), IDEM_NOT_CONVERGED, "not finite");
	FAILS(idem_dsolve(COL, 1 << 22, 1, ones, 1 << 22, b, 1 << 22, x, 1 << 22, NULL, NULL), IDEM_NO_MEMORY, "memory");
}

// The structs of the first release end where these fields begin.
static void test_first_structs(void) {
	idem_options options = IDEM_OPTIONS_INIT;
	idem_report report = IDEM_REPORT_INIT;
	options.size = offsetof(idem_options, prove), options.prove = -7;
	report.size = offsetof(idem_report, certificate), report.certificate = -7;
	double three = 3, x;
	OK(idem_dsolve(COL, 1, 1, &three, 1, ones, 1, &x, 1, &report, &options));
	CHECK(x == 1.0 / 3 && report.converged && report.certificate == -7);
}

static void test_complex_solve(void) {
	const double a[] = {0, 3, 0, 0, 1, 0, 1, 1}, b[] = {1, 0, 1, 0}, want[] = {1.0 / 6, -1.0 / 6, 0.5, -0.5};
	double x[4], again[4];
	idem_factors *factors;
	OK(idem_zsolve(COL, 2, 1, a, 2, b, 2, x, 2, NULL, NULL));
	OK(idem_zfactor(COL, 2, a, 2, &factors, NULL));
	OK(idem_zsolve_factored(factors, COL, 1, b, 2, again, 2, NULL, NULL));
	CHECK(SAME(x, want) && SAME(again, want));
	FAILS(idem_dsolve_factored(factors, COL, 1, b, 2, again, 2, NULL, NULL), IDEM_BAD_ARGUMENT, "complex");
	OK(idem_factors_free(factors));
}

static void test_factors(void) {
	enum { n = 50 };
	double *a = column_major(1, n, n), *b = column_major(2, n, 2), x[2 * n], again[2 * n];
	idem_options options = in_arithmetic(IDEM_ORDERED);
	options.refine = IDEM_NO_REFINEMENT;
	idem_factors *factors;
	idem_report report = IDEM_REPORT_INIT;
	OK(idem_dsolve(COL, n, 2, a, n, b, n, x, n, NULL, &options));
	OK(idem_dfactor(COL, n, a, n, &factors, &options));
	memset(a, 0, sizeof(double) * n * n);
	OK(idem_dsolve_factored(factors, COL, 2, b, n, again, n, &report, NULL));
	CHECK(SAME(x, again) && report.steps == 0);
	options.refine = 1;
	OK(idem_dsolve_factored(factors, COL, 2, b, n, again, n, &report, &options));
	CHECK(!SAME(x, again) && report.steps == 1);
	OK(idem_factors_free(factors));
	FAILS(idem_dsolve_factored(factors, COL, 2, b, n, again, n, NULL, NULL), IDEM_BAD_ARGUMENT, "freed");
	FAILS(idem_factors_free(factors), IDEM_BAD_ARGUMENT, "freed");
	FAILS(idem_dfactor(COL, n, a, n, &factors, NULL), IDEM_SINGULAR, "column 1");
	CHECK(factors == NULL);
	OK(idem_factors_free(factors));
}

static void test_gemm(void) {
	double c = NAN;
	idem_options exact = in_arithmetic(IDEM_EXACT), ordered = in_arithmetic(IDEM_ORDERED);
	OK(idem_dgemm(COL, T, N, 1, 1, 4, 1, cancelling, 4, ones, 4, 0, &c, 1, &exact));
	CHECK(c == 2);
	OK(idem_dgemm(ROW, N, N, 1, 1, 4, 1, cancelling, 4, ones, 1, 0, &c, 1, &ordered));
	CHECK(c == 1);

	const float a[] = {1, 2, 3, 4, 5, 6}, b[] = {1, 10, 100};
	float product[] = {1, 1};
	OK(idem_sgemm(ROW, N, T, 2, 1, 3, 2, a, 3, b, 3, 3, product, 1, NULL));
	CHECK(product[0] == 645 && product[1] == 1311);
	float complex ca = 1 + 2 * I, cb = 3 + 4 * I, cc = 1, calpha = I;
	OK(idem_cgemm(COL, N, N, 1, 1, 1, &calpha, &ca, 1, &cb, 1, &ca, &cc, 1, NULL));
	CHECK(cc == -9 - 3 * I);
	double complex za = 1 + 2 * I, zb = 3 + 4 * I, zc = 1, zalpha = I;
	OK(idem_zgemm(COL, IDEM_CONJ_TRANS, N, 1, 1, 1, &zalpha, &za, 1, &zb, 1, &za, &zc, 1, NULL));
	CHECK(zc == 3 + 13 * I);

	const size_t lda = 1 << 30;
	double *sparse = mmap(NULL, sizeof(double) * (2 * lda + 1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	CHECK(sparse != MAP_FAILED);
	for (int j = 0; j < 3; j++) sparse[j * lda] = j + 1;
	OK(idem_dgemm(COL, N, N, 1, 1, 3, 1, sparse, lda, ones, 3, 0, &c, 1, NULL));
	CHECK(c == 6);
	munmap(sparse, sizeof(double) * (2 * lda + 1));
}

#define TEST_LU(x, type) \
	do { \
		type a[] = {0, 2, 1, 0}, b[] = {3, 4}, c[] = {4, 3}, singular[] = {1, 1, 1, 1}; \
		int ipiv[2], info = -1; \
		OK(idem_##x##gesv(COL, 2, 1, a, 2, ipiv, b, 2, &info, NULL)); \
		CHECK(b[0] == 2 && b[1] == 3 && ipiv[0] == 2 && ipiv[1] == 2 && info == 0); \
		OK(idem_##x##getrs(COL, T, 2, 1, a, 2, ipiv, c, 2, NULL)); \
		CHECK(c[0] == 3 && c[1] == 2); \
		FAILS(idem_##x##getrf(ROW, 2, 2, singular, 2, ipiv, &info, NULL), IDEM_SINGULAR, "column 2"); \
		CHECK(info == 2 && ipiv[0] == 1 && singular[3] == 0); \
		ipiv[0] = 0; \
		FAILS(idem_##x##getrs(COL, N, 2, 1, a, 2, ipiv, c, 2, NULL), IDEM_BAD_ARGUMENT, "ipiv"); \
	} while (0)

#define TEST_CHOLESKY(x, type) \
	do { \
		type a[] = {4, 2, 99, 10}, b[] = {10, 32}, c[] = {6, 12}, indefinite[] = {1, 2, 99, 1}; \
		int info = -1; \
		OK(idem_##x##posv(COL, IDEM_LOWER, 2, 1, a, 2, b, 2, &info, NULL)); \
		CHECK(a[0] == 2 && a[1] == 1 && a[2] == 99 && a[3] == 3 && b[0] == 1 && b[1] == 3 && info == 0); \
		double logdet; \
		type sign; \
		OK(idem_##x##logdet(2, a, 2, NULL, &logdet, NULL)); \
		CHECK(logdet == 3.58351893845611); \
		OK(idem_##x##logdet(2, a, 2, (int[]){2, 2}, &logdet, &sign)); \
		CHECK(logdet == 1.791759469228055 && sign == -1); \
		OK(idem_##x##potrs(ROW, IDEM_UPPER, 2, 1, a, 2, c, 1, NULL)); \
		CHECK(c[0] == 1 && c[1] == 1); \
		FAILS(idem_##x##potrf(ROW, IDEM_UPPER, 2, indefinite, 2, &info, NULL), IDEM_NOT_POSITIVE_DEFINITE, "column 2"); \
		CHECK(info == 2 && indefinite[3] == -3); \
		FAILS(idem_##x##potrf(COL, 0, 2, a, 2, NULL, NULL), IDEM_BAD_ARGUMENT, "uplo"); \
	} while (0)

static void test_cholesky(void) {
	TEST_CHOLESKY(s, float);
	TEST_CHOLESKY(d, double);
	TEST_CHOLESKY(c, float complex);
	TEST_CHOLESKY(z, double complex);

	idem_options options = IDEM_OPTIONS_INIT;
	options.positive_definite = 1;
	double x[2], b[] = {10, 32};
	OK(idem_dsolve(COL, 2, 1, (double[]){4, 2, 2, 10}, 2, b, 2, x, 2, NULL, &options));
	CHECK(x[0] == 1 && x[1] == 3);
	FAILS(idem_dsolve(COL, 2, 1, (double[]){4, 2, 3, 10}, 2, b, 2, x, 2, NULL, &options), IDEM_NOT_SYMMETRIC, "entry (2, 1) is 2");
	FAILS(idem_dsolve(COL, 2, 1, (double[]){1, 2, 2, 1}, 2, b, 2, x, 2, NULL, &options), IDEM_NOT_POSITIVE_DEFINITE, "column 2");
}

static void test_lu(void) {
	TEST_LU(s, float);
	TEST_LU(d, double);
	TEST_LU(c, float complex);
	TEST_LU(z, double complex);
}

static void test_reductions(void) {
	enum { n = 1 << 19 };
	double *x = malloc(n * sizeof(double)), result;
	for (int i = 0; i < n; i++) x[i] = cancelling[i % 4];
	idem_options options = IDEM_OPTIONS_INIT;
	for (options.threads = 1; options.threads <= 3; options.threads++) {
		OK(idem_dsum(n, x, 1, &result, &options));
		CHECK(result == n / 2);
		OK(idem_ddot(n / 2, x + 1, 2, ones, 0, &result, &options));
		CHECK(result == n / 2);
	}
	const double digits[] = {3, -4, 12}, powers[] = {1, 10, 100};
	OK(idem_ddot(3, digits, -1, powers, 1, &result, NULL));
	CHECK(result == 272);
	OK(idem_dasum(3, digits, 1, &result, NULL));
	CHECK(result == 19);
	OK(idem_dnrm2(3, digits, -1, &result, NULL));
	CHECK(result == 13);
	OK(idem_dsum(0, NULL, 1, &result, NULL));
	CHECK(result == 0);
}

static void test_accumulator(void) {
	idem_accumulator sum = IDEM_ACCUMULATOR_INIT, other = sum, decoded = sum;
	OK(idem_accumulator_add(&sum, 0x1p-53));
	OK(idem_accumulator_add_product(&sum, 0x1p-600, 0x1p-600));
	OK(idem_accumulator_add_sum(&other, 2, cancelling, 1));
	OK(idem_accumulator_add_dot(&other, 1, cancelling + 2, 1, ones, 1));
	OK(idem_accumulator_merge(&sum, &other));
	unsigned char bytes[IDEM_ACCUMULATOR_BYTES];
	int length;
	FAILS(idem_accumulator_encode(&sum, bytes, 3, &length), IDEM_BAD_ARGUMENT, "room for 3");
	OK(idem_accumulator_encode(&sum, bytes, sizeof bytes, &length));
	FAILS(idem_accumulator_decode(&decoded, bytes, length - 1), IDEM_BAD_ARGUMENT, "cut short");
	OK(idem_accumulator_decode(&decoded, bytes, length));
	double result;
	float single;
	OK(idem_accumulator_round(&decoded, &result));
	CHECK(result == 1 + 0x1p-52);
	OK(idem_accumulator_add(&decoded, 0x1p-24));
	OK(idem_accumulator_round_float(&decoded, &single));
	CHECK(single == 1 + 0x1p-23f);
	OK(idem_accumulator_add(&other, 8));
	OK(idem_accumulator_sqrt(&other, &result));
	CHECK(result == 3);

	// One that was never initialised makes Go panic.
	memset(&sum, 0x55, sizeof sum);
	FAILS(idem_accumulator_decode(&sum, bytes, length), IDEM_INTERNAL, "out of range");
}

static void test_bad_arguments(void) {
	double c[4];
	FAILS(idem_dgemm(7, N, N, 2, 2, 2, 1, ones, 2, ones, 2, 0, c, 2, NULL), IDEM_BAD_ARGUMENT, "layout");
	FAILS(idem_dgemm(COL, N, 'N', 2, 2, 2, 1, ones, 2, ones, 2, 0, c, 2, NULL), IDEM_BAD_ARGUMENT, "transb");
	FAILS(idem_dgemm(COL, N, N, 2, 2, -2, 1, ones, 2, ones, 2, 0, c, 2, NULL), IDEM_BAD_ARGUMENT, "k is negative");
	FAILS(idem_dgemm(COL, N, N, 2, 2, 2, 1, ones, 1, ones, 2, 0, c, 2, NULL), IDEM_BAD_ARGUMENT, "lda");
	FAILS(idem_dgemm(COL, N, N, 2, 2, 2, 1, ones, 2, NULL, 2, 0, c, 2, NULL), IDEM_BAD_ARGUMENT, "b is null");
	FAILS(idem_zgemm(COL, N, N, 1, 1, 1, NULL, ones, 1, ones, 1, ones, c, 1, NULL), IDEM_BAD_ARGUMENT, "alpha");
	FAILS(idem_dsolve(COL, 2, 1, ones, 2, ones, 1, c, 2, NULL, NULL), IDEM_BAD_ARGUMENT, "ldb is 1");
	FAILS(idem_dsolve(COL, 2, 1, ones, 2, ones, 2, NULL, 2, NULL, NULL), IDEM_BAD_ARGUMENT, "x is null");
	FAILS(idem_dsum(-1, ones, 1, c, NULL), IDEM_BAD_ARGUMENT, "n is -1");
	FAILS(idem_dsum(INT64_MAX, ones, 2, c, NULL), IDEM_BAD_ARGUMENT, "too large");
	FAILS(idem_dsum(1, ones, 1, NULL, NULL), IDEM_BAD_ARGUMENT, "result is null");
	char text[17];
	idem_copy_message(text, sizeof text);
	CHECK(memcmp(text, "result is null   ", sizeof text) == 0);

	idem_options options = in_arithmetic(3);
	FAILS(idem_dsum(1, ones, 1, c, &options), IDEM_BAD_ARGUMENT, "arithmetic is 3");
	options.size = 0;
	FAILS(idem_dsum(1, ones, 1, c, &options), IDEM_BAD_ARGUMENT, "IDEM_OPTIONS_INIT");
	idem_report report = {0};
	FAILS(idem_dsolve(COL, 1, 1, ones, 1, ones, 1, c, 1, &report, NULL), IDEM_BAD_ARGUMENT, "IDEM_REPORT_INIT");
}

static void test_structs_of_a_later_release(void) {
	struct {
		idem_options known;
		int64_t added;
	} options = {IDEM_OPTIONS_INIT, 0};
	struct {
		idem_report known;
		double added;
	} report = {IDEM_REPORT_INIT, 7};
	options.known.size = sizeof options;
	report.known.size = sizeof report;
	double x;
	OK(idem_dsolve(COL, 1, 1, ones, 1, ones, 1, &x, 1, &report.known, &options.known));
	CHECK(report.known.converged && report.added == 0);
	options.added = 1;
	FAILS(idem_dsum(1, ones, 1, &x, &options.known), IDEM_UNSUPPORTED, "does not know");
}

int main(void) {
	CHECK(strcmp(idem_version(), IDEM_VERSION) == 0);
	test_solve();
	test_first_structs();
	test_complex_solve();
	test_factors();
	test_gemm();
	test_lu();
	test_cholesky();
	test_reductions();
	test_accumulator();
	test_bad_arguments();
	test_structs_of_a_later_release();
}
