// The symbols of idem.h.

#include "go.h"
#include "guest.h"

#define SOLVES(letter, type, parts) \
	int idem_##letter##solve(int layout, int n, int nrhs, const type *a, int lda, const type *b, int ldb, type *x, int ldx, \
		idem_report *report, const idem_options *options) { \
		return GUEST_CALL(goSolve(parts, layout, n, nrhs, a, lda, b, ldb, x, ldx, report, options)); \
	} \
	int idem_##letter##factor(int layout, int n, const type *a, int lda, idem_factors **factors, const idem_options *options) { \
		if (factors) *factors = NULL; \
		return GUEST_CALL(goFactor(parts, layout, n, a, lda, (uintptr_t *)factors, options)); \
	} \
	int idem_##letter##solve_factored(const idem_factors *factors, int layout, int nrhs, const type *b, int ldb, type *x, int ldx, \
		idem_report *report, const idem_options *options) { \
		return GUEST_CALL(goSolveFactored(parts, (uintptr_t)factors, layout, nrhs, b, ldb, x, ldx, report, options)); \
	}

SOLVES(d, double, 1)
SOLVES(z, void, 2)

int idem_factors_free(idem_factors *factors) { return factors ? GUEST_CALL(goFreeFactors((uintptr_t)factors)) : IDEM_OK; }

#define LOGDET(letter, type) \
	int idem_##letter##logdet(int n, const type *a, int lda, const int *ipiv, double *logdet, type *sign) { \
		return GUEST_CALL(goLogDet(#letter[0], n, a, lda, ipiv, logdet, sign)); \
	}

LOGDET(s, float)
LOGDET(d, double)
LOGDET(c, void)
LOGDET(z, void)

int idem_ddigest(int layout, int m, int n, const double *a, int lda, char digest[65]) {
	return GUEST_CALL(goDigest(layout, m, n, a, lda, digest));
}

#define REDUCTION(name, kind) \
	int name(int64_t n, const double *x, int incx, double *result, const idem_options *options) { \
		return GUEST_CALL(goReduce(kind, n, x, incx, NULL, 0, result, options)); \
	}

REDUCTION(idem_dsum, SUM)
REDUCTION(idem_dasum, ASUM)
REDUCTION(idem_dnrm2, NRM2)

int idem_ddot(int64_t n, const double *x, int incx, const double *y, int incy, double *result, const idem_options *options) {
	return GUEST_CALL(goReduce(DOT, n, x, incx, y, incy, result, options));
}

int idem_accumulator_add(idem_accumulator *sum, double x) { return GUEST_CALL(goAddProduct(sum, x, 1)); }

int idem_accumulator_add_product(idem_accumulator *sum, double x, double y) { return GUEST_CALL(goAddProduct(sum, x, y)); }

int idem_accumulator_add_sum(idem_accumulator *sum, int64_t n, const double *x, int incx) {
	return GUEST_CALL(goAddTerms(sum, SUM, n, x, incx, NULL, 0));
}

int idem_accumulator_add_dot(idem_accumulator *sum, int64_t n, const double *x, int incx, const double *y, int incy) {
	return GUEST_CALL(goAddTerms(sum, DOT, n, x, incx, y, incy));
}

int idem_accumulator_merge(idem_accumulator *sum, const idem_accumulator *other) { return GUEST_CALL(goMerge(sum, other)); }

int idem_accumulator_round(const idem_accumulator *sum, double *result) { return GUEST_CALL(goRound(sum, TO_DOUBLE, result)); }

int idem_accumulator_round_float(const idem_accumulator *sum, float *result) { return GUEST_CALL(goRound(sum, TO_FLOAT, result)); }

int idem_accumulator_sqrt(const idem_accumulator *sum, double *result) { return GUEST_CALL(goRound(sum, ROOT_TO_DOUBLE, result)); }

int idem_accumulator_encode(const idem_accumulator *sum, void *bytes, int capacity, int *length) {
	return GUEST_CALL(goEncode(sum, bytes, capacity, length));
}

int idem_accumulator_decode(idem_accumulator *sum, const void *bytes, int length) { return GUEST_CALL(goDecode(sum, bytes, length)); }
