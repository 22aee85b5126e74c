/*
 * idem: dense linear algebra whose bits depend only on the inputs and the arithmetic.
 * This header is for C99 and C++. idem_batch.h has the batches, idem_mpi.h the
 * distributed calls, and idem.f90 the same for Fortran. linking.md is the manual.
 *
 * Unless it says otherwise, each function returns IDEM_OK or another status, whose
 * cause idem_message tells. Any number of threads may call at once. Arguments are
 * those of CBLAS and LAPACKE, and the flags have CBLAS's values. Pivots and columns
 * count from 1. The letters s, d, c and z stand for float, double, and their complex
 * forms, which are pairs of them; complex scalars are passed by address. A result
 * must not overlap an input.
 */
#ifndef IDEM_H
#define IDEM_H

#include <stddef.h>
#include <stdint.h>

#define IDEM_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

/* The release of the library that is loaded. */
const char *idem_version(void);

/* ---- Errors ---- */

enum {
	IDEM_OK = 0,
	IDEM_BAD_ARGUMENT = 1,    /* or a bad variable in the environment */
	IDEM_NOT_FINITE = 2,      /* a system to solve has a NaN or an infinity */
	IDEM_SINGULAR = 3,        /* a pivot is zero */
	IDEM_ILL_CONDITIONED = 4, /* x and the report are set, but x is not to be trusted */
	IDEM_NOT_CONVERGED = 5,   /* the same */
	IDEM_NO_MEMORY = 6,
	IDEM_UNSUPPORTED = 7, /* by this build or release of the library */
	IDEM_FORKED = 8,      /* the factors or the grid were made before a fork(), in the parent */
	IDEM_MPI_FAILED = 9,  /* the ranks may be out of step: call MPI_Abort */
	IDEM_INTERNAL = 10,   /* a fault in idem; in a distributed call, the same holds */
	IDEM_NOT_POSITIVE_DEFINITE = 11,
	IDEM_NOT_PROVED = 12, /* x and the report are set, with probes in place of the proof asked for */
	IDEM_NOT_SYMMETRIC = 13
};

/* Describes this thread's latest failure. The text lasts until its next one. */
const char *idem_message(void);

/* Copies that text as a Fortran string: cut to the length, or padded with blanks. */
void idem_copy_message(char *text, int length);

/* ---- Flags and options ---- */

enum { IDEM_ROW_MAJOR = 101, IDEM_COL_MAJOR = 102 };
enum { IDEM_NO_TRANS = 111, IDEM_TRANS = 112, IDEM_CONJ_TRANS = 113 };
enum { IDEM_UPPER = 121, IDEM_LOWER = 122 };
enum { IDEM_NON_UNIT = 131, IDEM_UNIT = 132 };
enum { IDEM_LEFT = 141, IDEM_RIGHT = 142 };

enum { IDEM_EXACT = 1, IDEM_ORDERED = 2 };
enum { IDEM_DOUBLE = 1, IDEM_MIXED = 2 };
enum { IDEM_NO_REFINEMENT = -1 };
enum { IDEM_NO_CERTIFICATE = 0, IDEM_PROBES = 1, IDEM_PROOF = 2 };

/*
 * A field that is 0 takes its default, and a null pointer takes them all. Later
 * releases may add fields here and to idem_report, so start each from its INIT.
 */
typedef struct idem_options {
	size_t size;
	int arithmetic; /* default: $IDEM_ARITH, else IDEM_EXACT */
	int threads;    /* to 4096, and changes no bit; default: $IDEM_NUM_THREADS, $OMP_NUM_THREADS, or one to a CPU */
	int precision;  /* of a solve's first factors; default: by the sizes */
	int refine;     /* below 30, the most corrections, or IDEM_NO_REFINEMENT; default: until x is certain */
	int prove;      /* 1 asks a solve for a proof */
	int positive_definite; /* 1 has a solve factor by Cholesky's method; A needs both its triangles */
} idem_options;

#define IDEM_OPTIONS_INIT {sizeof(idem_options), 0, 0, 0, 0, 0, 0}

/* ---- Solving, with a certificate and a report ---- */

/* With several right-hand sides, each figure is the worst. */
typedef struct idem_report {
	size_t size;
	int steps;             /* corrections applied */
	int converged;         /* 1 if x is rounded_once, or if a capped refinement met its stopping rule */
	int zero_pivot;        /* the column, with IDEM_SINGULAR */
	int fell_back;         /* 1 if the first factors gave way to better ones */
	double backward_error; /* |b - A x| / (|A| |x| + |b|) in the infinity norm, from an exact residual */
	double forward_error;  /* bounds the relative error of x in that norm; infinite with no certificate */
	double pivot_growth;   /* the largest magnitude in U over the largest in A */
	double condition;      /* estimates that of A, with its rows and columns scaled */
	int certificate;       /* IDEM_PROBES, IDEM_PROOF or IDEM_NO_CERTIFICATE */
	int rounded_once;      /* 1 if x is the true solution, rounded once */
	int64_t assumed_ties;  /* components within 2^-1200 of a tie, which were taken to lie on it */
} idem_report;

#define IDEM_REPORT_INIT {sizeof(idem_report), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}

/* Solves A X = B, with the bits of "idem solve". x may be b. The report may be null. */
int idem_dsolve(int layout, int n, int nrhs, const double *a, int lda, const double *b, int ldb, double *x, int ldx,
	idem_report *report, const idem_options *options);

/* A factored matrix, with its own copy of A. Threads may solve with it at once. */
typedef struct idem_factors idem_factors;

/* Sets *factors, to null on failure. */
int idem_dfactor(int layout, int n, const double *a, int lda, idem_factors **factors, const idem_options *options);

/* Gives the bits of idem_dsolve. The options' defaults are those given to idem_dfactor. */
int idem_dsolve_factored(const idem_factors *factors, int layout, int nrhs, const double *b, int ldb, double *x, int ldx,
	idem_report *report, const idem_options *options);

/* The same for a complex system. Factors solve only in the type that they were made in. */
int idem_zsolve(int layout, int n, int nrhs, const void *a, int lda, const void *b, int ldb, void *x, int ldx,
	idem_report *report, const idem_options *options);
int idem_zfactor(int layout, int n, const void *a, int lda, idem_factors **factors, const idem_options *options);
int idem_zsolve_factored(const idem_factors *factors, int layout, int nrhs, const void *b, int ldb, void *x, int ldx,
	idem_report *report, const idem_options *options);

/* A null pointer is ignored. */
int idem_factors_free(idem_factors *factors);

/* Writes the SHA-256 that the idem command prints for a matrix: 64 hex digits and a NUL. */
int idem_ddigest(int layout, int m, int n, const double *a, int lda, char digest[65]);

/* ---- Products, and LU and Cholesky without refinement ---- */

/*
 * The logarithm of the magnitude of a determinant, the same on every machine, and its sign, which may be null.
 * a and ipiv are the results of getrf, in either layout. With a null ipiv, a is the result of potrf.
 */
int idem_slogdet(int n, const float *a, int lda, const int *ipiv, double *logdet, float *sign);
int idem_dlogdet(int n, const double *a, int lda, const int *ipiv, double *logdet, double *sign);
int idem_clogdet(int n, const void *a, int lda, const int *ipiv, double *logdet, void *sign);
int idem_zlogdet(int n, const void *a, int lda, const int *ipiv, double *logdet, void *sign);

/* From here, go generate in internal/cabi writes the declarations. */

/* C = alpha op(A) op(B) + beta C */
int idem_sgemm(int layout, int transa, int transb, int m, int n, int k, float alpha, const float *a, int lda,
	const float *b, int ldb, float beta, float *c, int ldc, const idem_options *options);
int idem_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha, const double *a,
	int lda, const double *b, int ldb, double beta, double *c, int ldc, const idem_options *options);
int idem_cgemm(int layout, int transa, int transb, int m, int n, int k, const void *alpha, const void *a,
	int lda, const void *b, int ldb, const void *beta, void *c, int ldc, const idem_options *options);
int idem_zgemm(int layout, int transa, int transb, int m, int n, int k, const void *alpha, const void *a,
	int lda, const void *b, int ldb, const void *beta, void *c, int ldc, const idem_options *options);

/* info may be null. It gets 0 or, with IDEM_SINGULAR, the column of the first zero pivot; the factors are complete. */
int idem_sgetrf(int layout, int m, int n, float *a, int lda, int *ipiv, int *info,
	const idem_options *options);
int idem_dgetrf(int layout, int m, int n, double *a, int lda, int *ipiv, int *info,
	const idem_options *options);
int idem_cgetrf(int layout, int m, int n, void *a, int lda, int *ipiv, int *info, const idem_options *options);
int idem_zgetrf(int layout, int m, int n, void *a, int lda, int *ipiv, int *info, const idem_options *options);

int idem_sgetrs(int layout, int trans, int n, int nrhs, const float *a, int lda, const int *ipiv, float *b,
	int ldb, const idem_options *options);
int idem_dgetrs(int layout, int trans, int n, int nrhs, const double *a, int lda, const int *ipiv, double *b,
	int ldb, const idem_options *options);
int idem_cgetrs(int layout, int trans, int n, int nrhs, const void *a, int lda, const int *ipiv, void *b,
	int ldb, const idem_options *options);
int idem_zgetrs(int layout, int trans, int n, int nrhs, const void *a, int lda, const int *ipiv, void *b,
	int ldb, const idem_options *options);

/* getrf and then, unless a pivot is zero, getrs. idem_dgesv gives the bits of "idem solve --refine 0". */
int idem_sgesv(int layout, int n, int nrhs, float *a, int lda, int *ipiv, float *b, int ldb, int *info,
	const idem_options *options);
int idem_dgesv(int layout, int n, int nrhs, double *a, int lda, int *ipiv, double *b, int ldb, int *info,
	const idem_options *options);
int idem_cgesv(int layout, int n, int nrhs, void *a, int lda, int *ipiv, void *b, int ldb, int *info,
	const idem_options *options);
int idem_zgesv(int layout, int n, int nrhs, void *a, int lda, int *ipiv, void *b, int ldb, int *info,
	const idem_options *options);

/* Cholesky's factor of one triangle. info is as for getrf, with IDEM_NOT_POSITIVE_DEFINITE. */
int idem_spotrf(int layout, int uplo, int n, float *a, int lda, int *info, const idem_options *options);
int idem_dpotrf(int layout, int uplo, int n, double *a, int lda, int *info, const idem_options *options);
int idem_cpotrf(int layout, int uplo, int n, void *a, int lda, int *info, const idem_options *options);
int idem_zpotrf(int layout, int uplo, int n, void *a, int lda, int *info, const idem_options *options);

int idem_spotrs(int layout, int uplo, int n, int nrhs, const float *a, int lda, float *b, int ldb,
	const idem_options *options);
int idem_dpotrs(int layout, int uplo, int n, int nrhs, const double *a, int lda, double *b, int ldb,
	const idem_options *options);
int idem_cpotrs(int layout, int uplo, int n, int nrhs, const void *a, int lda, void *b, int ldb,
	const idem_options *options);
int idem_zpotrs(int layout, int uplo, int n, int nrhs, const void *a, int lda, void *b, int ldb,
	const idem_options *options);

/* potrf and then, if every pivot is positive, potrs. It does not refine. */
int idem_sposv(int layout, int uplo, int n, int nrhs, float *a, int lda, float *b, int ldb, int *info,
	const idem_options *options);
int idem_dposv(int layout, int uplo, int n, int nrhs, double *a, int lda, double *b, int ldb, int *info,
	const idem_options *options);
int idem_cposv(int layout, int uplo, int n, int nrhs, void *a, int lda, void *b, int ldb, int *info,
	const idem_options *options);
int idem_zposv(int layout, int uplo, int n, int nrhs, void *a, int lda, void *b, int ldb, int *info,
	const idem_options *options);

/* The generated declarations end here. */

/* ---- Reductions: each is rounded once, in both arithmetics ---- */

/* A negative increment walks backwards from the last entry, as in the BLAS. */
int idem_dsum(int64_t n, const double *x, int incx, double *result, const idem_options *options);
int idem_dasum(int64_t n, const double *x, int incx, double *result, const idem_options *options);
int idem_dnrm2(int64_t n, const double *x, int incx, double *result, const idem_options *options);
int idem_ddot(int64_t n, const double *x, int incx, const double *y, int incy, double *result, const idem_options *options);

/*
 * Holds a sum of doubles and their products exactly. It has no pointers and needs no
 * freeing: all zero bytes are the sum 0, and assignment copies it. While one thread
 * changes it, no other may use it. Only its encoding may be stored or sent.
 */
typedef struct idem_accumulator {
	int64_t opaque[160];
} idem_accumulator;

#define IDEM_ACCUMULATOR_INIT {{0}}

/* The most bytes in an encoding. */
enum { IDEM_ACCUMULATOR_BYTES = 811 };

int idem_accumulator_add(idem_accumulator *sum, double x);
int idem_accumulator_add_product(idem_accumulator *sum, double x, double y);
int idem_accumulator_add_sum(idem_accumulator *sum, int64_t n, const double *x, int incx);
int idem_accumulator_add_dot(idem_accumulator *sum, int64_t n, const double *x, int incx, const double *y, int incy);
int idem_accumulator_merge(idem_accumulator *sum, const idem_accumulator *other);

/* These round the sum, or its square root, once. */
int idem_accumulator_round(const idem_accumulator *sum, double *result);
int idem_accumulator_round_float(const idem_accumulator *sum, float *result);
int idem_accumulator_sqrt(const idem_accumulator *sum, double *result);

/* Equal sums have equal encodings, on every machine and in every release. */
int idem_accumulator_encode(const idem_accumulator *sum, void *bytes, int capacity, int *length);
int idem_accumulator_decode(idem_accumulator *sum, const void *bytes, int length);

#ifdef __cplusplus
}
#endif

#endif
