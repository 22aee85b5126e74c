// The symbols that package signatures lacks.

#include "bridge.h"

int lsame_(const char *a, const char *b) { return *a == *b || ((*a ^ *b) == ('a' ^ 'A') && (unsigned)((*a | *b) - 'a') < 26); }

#define ROTG(x) \
	void x##rotg_(void *a, void *b, void *c, void *s) { FORTRAN(ROTG_##x, a, b, c, s); } \
	void cblas_##x##rotg(void *a, void *b, void *c, void *s) { CBLAS1(ROTG_##x, a, b, c, s); }

ROTG(s)
ROTG(d)
ROTG(c)
ROTG(z)

#define ROTMG_AND_CABS1(x, real) \
	void x##rotmg_(real *d1, real *d2, real *x1, const real *y1, real *param) { FORTRAN(ROTMG_##x, d1, d2, x1, y1, param); } \
	void cblas_##x##rotmg(real *d1, real *d2, real *x1, real y1, real *param) { CBLAS1(ROTMG_##x, d1, d2, x1, &y1, param); } \
	real x##cabs1_(const void *z) { \
		real result; \
		FORTRAN(CABS1_##x, z, &result); \
		return result; \
	} \
	real cblas_##x##cabs1(const void *z) { \
		real result; \
		CBLAS1(CABS1_##x, z, &result); \
		return result; \
	}

ROTMG_AND_CABS1(s, float)
ROTMG_AND_CABS1(d, double)

// MKL's batches.
#define GEMM_BATCHES(x, scalar, address) \
	void cblas_##x##gemm_batch(int layout, const int *transa, const int *transb, const int *m, const int *n, const int *k, \
		const void *alpha, const void **a, const int *lda, const void **b, const int *ldb, const void *beta, void **c, \
		const int *ldc, int group_count, const int *group_size) { \
		CBLAS(BATCH_##x, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, &group_count, group_size); \
	} \
	void cblas_##x##gemm_batch_strided(int layout, int transa, int transb, int m, int n, int k, scalar alpha, \
		const void *a, int lda, int stridea, const void *b, int ldb, int strideb, scalar beta, void *c, int ldc, int stridec, \
		int batch_size) { \
		CBLAS(STRIDED_##x, &transa, &transb, &m, &n, &k, address alpha, a, &lda, &stridea, b, &ldb, &strideb, address beta, \
			c, &ldc, &stridec, &batch_size); \
	}

GEMM_BATCHES(s, float, &)
GEMM_BATCHES(d, double, &)
GEMM_BATCHES(c, const void *, )
GEMM_BATCHES(z, const void *, )
