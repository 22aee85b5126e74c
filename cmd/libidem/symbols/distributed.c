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

int idem_pdgetrf(idem_grid *grid, int m, int n, double *a, int ia, int ja, const int desca[9], int *ipiv,
	int *info, const idem_options *options) {
	if (info) *info = 0;
	return GUEST_CALL(goPdgetrf((uintptr_t)grid, m, n, ARRAY(a), ipiv, info, options));
}

int idem_pdgetrs(idem_grid *grid, int trans, int n, int nrhs, const double *a, int ia, int ja, const int desca[9],
	const int *ipiv, double *b, int ib, int jb, const int descb[9], const idem_options *options) {
	return GUEST_CALL(goPdgetrs((uintptr_t)grid, trans, n, nrhs, ARRAY(a), ipiv, ARRAY(b), options));
}

int idem_pdgesv(idem_grid *grid, int n, int nrhs, double *a, int ia, int ja, const int desca[9], int *ipiv,
	double *b, int ib, int jb, const int descb[9], int *info, const idem_options *options) {
	if (info) *info = 0;
	return GUEST_CALL(goPdgesv((uintptr_t)grid, n, nrhs, ARRAY(a), ipiv, ARRAY(b), info, options));
}

int idem_pdsolve(idem_grid *grid, int n, int nrhs, const double *a, int ia, int ja, const int desca[9],
	double *b, int ib, int jb, const int descb[9], idem_report *report, const idem_options *options) {
	return GUEST_CALL(goPdsolve((uintptr_t)grid, n, nrhs, ARRAY(a), ARRAY(b), report, options));
}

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
