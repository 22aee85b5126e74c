/*
 * idem's distributed calls, on ScaLAPACK's local arrays and descriptors. idem.h has the
 * conventions. Every rank of a grid makes the same calls in the same order, from one
 * thread at a time. All get the same status, but for IDEM_MPI_FAILED and IDEM_INTERNAL.
 */
#ifndef IDEM_MPI_H
#define IDEM_MPI_H

#include "idem.h"

#ifndef IDEM_WITHOUT_MPI_H
#include <mpi.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Grids ---- */

/* Takes the place of a BLACS context. It talks on its own duplicate of a communicator. */
typedef struct idem_grid idem_grid;

/*
 * Arranges the first nprow * npcol ranks of the communicator with a Fortran handle, as
 * blacs_gridinit does: order is IDEM_ROW_MAJOR or IDEM_COL_MAJOR. Further ranks get a
 * null grid. If both sides are 0, the grid is the squarest one of all ranks.
 */
int idem_grid_create_f(int comm, int order, int nprow, int npcol, idem_grid **grid);

#ifndef IDEM_WITHOUT_MPI_H
/* The same for a C communicator. */
static inline int idem_grid_create(MPI_Comm comm, int order, int nprow, int npcol, idem_grid **grid) {
	return idem_grid_create_f((int)MPI_Comm_c2f(comm), order, nprow, npcol, grid);
}
#endif

/* Tells the shape and the caller's place, from 0, without communicating. Any result may be null. */
int idem_grid_info(const idem_grid *grid, int *nprow, int *npcol, int *myrow, int *mycol);

/* Comes before MPI_Finalize. A null pointer is ignored. */
int idem_grid_free(idem_grid *grid);

/* ---- ScaLAPACK's routines ---- */

/*
 * Arguments and results are ScaLAPACK's, ipiv included. A descriptor is of type 1, or of type 2
 * with 11 entries, and its context is not read. Block sizes, source processes (-1 replicates) and offsets
 * are free, and need not agree between matrices. info may be null; it gets the column of a zero pivot, or 0.
 */
int idem_pdgemm(idem_grid *grid, int transa, int transb, int m, int n, int k, double alpha,
	const double *a, int ia, int ja, const int desca[9], const double *b, int ib, int jb, const int descb[9],
	double beta, double *c, int ic, int jc, const int descc[9], const idem_options *options);

int idem_psgetrf(idem_grid *grid, int m, int n, float *a, int ia, int ja, const int desca[9], int *ipiv,
	int *info, const idem_options *options);
int idem_pdgetrf(idem_grid *grid, int m, int n, double *a, int ia, int ja, const int desca[9], int *ipiv,
	int *info, const idem_options *options);
int idem_pcgetrf(idem_grid *grid, int m, int n, void *a, int ia, int ja, const int desca[9], int *ipiv,
	int *info, const idem_options *options);
int idem_pzgetrf(idem_grid *grid, int m, int n, void *a, int ia, int ja, const int desca[9], int *ipiv,
	int *info, const idem_options *options);

int idem_psgetrs(idem_grid *grid, int trans, int n, int nrhs, const float *a, int ia, int ja, const int desca[9],
	const int *ipiv, float *b, int ib, int jb, const int descb[9], const idem_options *options);
int idem_pdgetrs(idem_grid *grid, int trans, int n, int nrhs, const double *a, int ia, int ja, const int desca[9],
	const int *ipiv, double *b, int ib, int jb, const int descb[9], const idem_options *options);
int idem_pcgetrs(idem_grid *grid, int trans, int n, int nrhs, const void *a, int ia, int ja, const int desca[9],
	const int *ipiv, void *b, int ib, int jb, const int descb[9], const idem_options *options);
int idem_pzgetrs(idem_grid *grid, int trans, int n, int nrhs, const void *a, int ia, int ja, const int desca[9],
	const int *ipiv, void *b, int ib, int jb, const int descb[9], const idem_options *options);

/* These do not refine, so they give the bits of "idem solve --refine 0". */
int idem_psgesv(idem_grid *grid, int n, int nrhs, float *a, int ia, int ja, const int desca[9], int *ipiv,
	float *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);
int idem_pdgesv(idem_grid *grid, int n, int nrhs, double *a, int ia, int ja, const int desca[9], int *ipiv,
	double *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);
int idem_pcgesv(idem_grid *grid, int n, int nrhs, void *a, int ia, int ja, const int desca[9], int *ipiv,
	void *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);
int idem_pzgesv(idem_grid *grid, int n, int nrhs, void *a, int ia, int ja, const int desca[9], int *ipiv,
	void *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);

/* Here info gets the first column whose pivot is not positive. */
int idem_pspotrf(idem_grid *grid, int uplo, int n, float *a, int ia, int ja, const int desca[9],
	int *info, const idem_options *options);
int idem_pdpotrf(idem_grid *grid, int uplo, int n, double *a, int ia, int ja, const int desca[9],
	int *info, const idem_options *options);
int idem_pcpotrf(idem_grid *grid, int uplo, int n, void *a, int ia, int ja, const int desca[9],
	int *info, const idem_options *options);
int idem_pzpotrf(idem_grid *grid, int uplo, int n, void *a, int ia, int ja, const int desca[9],
	int *info, const idem_options *options);

int idem_pspotrs(idem_grid *grid, int uplo, int n, int nrhs, const float *a, int ia, int ja, const int desca[9],
	float *b, int ib, int jb, const int descb[9], const idem_options *options);
int idem_pdpotrs(idem_grid *grid, int uplo, int n, int nrhs, const double *a, int ia, int ja, const int desca[9],
	double *b, int ib, int jb, const int descb[9], const idem_options *options);
int idem_pcpotrs(idem_grid *grid, int uplo, int n, int nrhs, const void *a, int ia, int ja, const int desca[9],
	void *b, int ib, int jb, const int descb[9], const idem_options *options);
int idem_pzpotrs(idem_grid *grid, int uplo, int n, int nrhs, const void *a, int ia, int ja, const int desca[9],
	void *b, int ib, int jb, const int descb[9], const idem_options *options);

int idem_psposv(idem_grid *grid, int uplo, int n, int nrhs, float *a, int ia, int ja, const int desca[9],
	float *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);
int idem_pdposv(idem_grid *grid, int uplo, int n, int nrhs, double *a, int ia, int ja, const int desca[9],
	double *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);
int idem_pcposv(idem_grid *grid, int uplo, int n, int nrhs, void *a, int ia, int ja, const int desca[9],
	void *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);
int idem_pzposv(idem_grid *grid, int uplo, int n, int nrhs, void *a, int ia, int ja, const int desca[9],
	void *b, int ib, int jb, const int descb[9], int *info, const idem_options *options);

/* These are idem_dsolve and idem_zsolve on a grid, and give their bits. They overwrite B with X, and leave A. */
int idem_pdsolve(idem_grid *grid, int n, int nrhs, const double *a, int ia, int ja, const int desca[9],
	double *b, int ib, int jb, const int descb[9], idem_report *report, const idem_options *options);
int idem_pzsolve(idem_grid *grid, int n, int nrhs, const void *a, int ia, int ja, const int desca[9],
	void *b, int ib, int jb, const int descb[9], idem_report *report, const idem_options *options);

/* ---- Exact reductions: every rank brings its own n entries, and gets the whole, rounded once ---- */

int idem_allreduce_dsum(idem_grid *grid, int64_t n, const double *x, int incx, double *result, const idem_options *options);
int idem_allreduce_dnrm2(idem_grid *grid, int64_t n, const double *x, int incx, double *result, const idem_options *options);
int idem_allreduce_ddot(idem_grid *grid, int64_t n, const double *x, int incx, const double *y, int incy, double *result,
	const idem_options *options);

/* Replaces each rank's sum by the exact total of all. */
int idem_allreduce_accumulator(idem_grid *grid, idem_accumulator *sum);

#ifdef __cplusplus
}
#endif

#endif
