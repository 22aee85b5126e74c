// The symbols of idem_mpi.h.

#include "go.h"
#include "guest.h"

int idem_grid_create_f(int comm, int order, int nprow, int npcol, idem_grid **grid) {
	if (grid) *grid = NULL;
	return GUEST_CALL(goCreateGrid(comm, order, nprow, npcol, (uintptr_t *)grid));
}

int idem_grid_info(const idem_grid *grid, int *nprow, int *npcol, int *myrow, int *mycol) {
	return GUEST_CALL(goGridInfo((uintptr_t)grid, nprow, npcol, myrow, mycol));
}

int idem_grid_free(idem_grid *grid) { return grid ? GUEST_CALL(goFreeGrid((uintptr_t)grid)) : IDEM_OK; }

#define ARRAY(x) ((struct array){x, i##x, j##x, desc##x})

int idem_pdgemm(idem_grid *grid, int transa, int transb, int m, int n, int k, double alpha,
	const double *a, int ia, int ja, const int desca[9], const double *b, int ib, int jb, const int descb[9],
	double beta, double *c, int ic, int jc, const int descc[9], const idem_options *options) {
	return GUEST_CALL(goPdgemm((uintptr_t)grid, transa, transb, m, n, k, alpha, ARRAY(a), ARRAY(b), beta, ARRAY(c), options));
}

#define FACTORIZATIONS(letter, type) \
	int idem_p##letter##getrf(idem_grid *grid, int m, int n, type *a, int ia, int ja, const int desca[9], int *ipiv, \
		int *info, const idem_options *options) { \
		if (info) *info = 0; \
		return GUEST_CALL(goPgetrf(*#letter, (uintptr_t)grid, m, n, ARRAY(a), ipiv, info, options)); \
	} \
	int idem_p##letter##getrs(idem_grid *grid, int trans, int n, int nrhs, const type *a, int ia, int ja, const int desca[9], \
		const int *ipiv, type *b, int ib, int jb, const int descb[9], const idem_options *options) { \
		return GUEST_CALL(goPgetrs(*#letter, (uintptr_t)grid, trans, n, nrhs, ARRAY(a), ipiv, ARRAY(b), options)); \
	} \
	int idem_p##letter##gesv(idem_grid *grid, int n, int nrhs, type *a, int ia, int ja, const int desca[9], int *ipiv, \
		type *b, int ib, int jb, const int descb[9], int *info, const idem_options *options) { \
		if (info) *info = 0; \
		return GUEST_CALL(goPgesv(*#letter, (uintptr_t)grid, n, nrhs, ARRAY(a), ipiv, ARRAY(b), info, options)); \
	} \
	int idem_p##letter##potrf(idem_grid *grid, int uplo, int n, type *a, int ia, int ja, const int desca[9], \
		int *info, const idem_options *options) { \
		if (info) *info = 0; \
		return GUEST_CALL(goPpotrf(*#letter, (uintptr_t)grid, uplo, n, ARRAY(a), info, options)); \
	} \
	int idem_p##letter##potrs(idem_grid *grid, int uplo, int n, int nrhs, const type *a, int ia, int ja, const int desca[9], \
		type *b, int ib, int jb, const int descb[9], const idem_options *options) { \
		return GUEST_CALL(goPpotrs(*#letter, (uintptr_t)grid, uplo, n, nrhs, ARRAY(a), ARRAY(b), options)); \
	} \
	int idem_p##letter##posv(idem_grid *grid, int uplo, int n, int nrhs, type *a, int ia, int ja, const int desca[9], \
		type *b, int ib, int jb, const int descb[9], int *info, const idem_options *options) { \
		if (info) *info = 0; \
		return GUEST_CALL(goPposv(*#letter, (uintptr_t)grid, uplo, n, nrhs, ARRAY(a), ARRAY(b), info, options)); \
	}

FACTORIZATIONS(s, float)
FACTORIZATIONS(d, double)
FACTORIZATIONS(c, void)
FACTORIZATIONS(z, void)

#define SOLVE(letter, type) \
	int idem_p##letter##solve(idem_grid *grid, int n, int nrhs, const type *a, int ia, int ja, const int desca[9], \
		type *b, int ib, int jb, const int descb[9], idem_report *report, const idem_options *options) { \
		return GUEST_CALL(goPsolve(*#letter, (uintptr_t)grid, n, nrhs, ARRAY(a), ARRAY(b), report, options)); \
	}

SOLVE(d, double)
SOLVE(z, void)

int idem_allreduce_dsum(idem_grid *grid, int64_t n, const double *x, int incx, double *result, const idem_options *options) {
	return GUEST_CALL(goAllreduce((uintptr_t)grid, SUM, n, x, incx, NULL, 0, result, options));
}

int idem_allreduce_dnrm2(idem_grid *grid, int64_t n, const double *x, int incx, double *result, const idem_options *options) {
	return GUEST_CALL(goAllreduce((uintptr_t)grid, NRM2, n, x, incx, NULL, 0, result, options));
}

int idem_allreduce_ddot(idem_grid *grid, int64_t n, const double *x, int incx, const double *y, int incy, double *result,
	const idem_options *options) {
	return GUEST_CALL(goAllreduce((uintptr_t)grid, DOT, n, x, incx, y, incy, result, options));
}

int idem_allreduce_accumulator(idem_grid *grid, idem_accumulator *sum) { return GUEST_CALL(goAllreduceAccumulator((uintptr_t)grid, sum)); }
