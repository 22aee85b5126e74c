// Calls the BLAS and LAPACK with integers of type INTEGER, as a program or as a module that one opens.

#include <stdint.h>
#include <stdio.h>

typedef INTEGER integer;

double cblas_ddot(integer n, const double *x, integer incx, const double *y, integer incy);
integer idamax_(const integer *n, const double *x, const integer *incx);
void dgesv_(const integer *n, const integer *nrhs, double *a, const integer *lda, integer *ipiv, double *b, const integer *ldb, integer *info);

// With 64-bit integers the length is negative. An optimizer makes this a tail call.
double dot(const double *x) { return cblas_ddot((integer)(-((int64_t)1 << 32) + 1), x, 1, x, 1); }

int main(void) {
	double a[] = {1, 2, 1, 0}, b[] = {3, 2};
	integer two = 2, one = 1, pivots[] = {-1, -1}, info = -1;
	dgesv_(&two, &one, a, &two, pivots, b, &two, &info);
	int right = info == 0 && pivots[0] == 2 && pivots[1] == 2 && b[0] == 1 && b[1] == 2 && idamax_(&two, b, &one) == 2;
	puts(right && dot(b) == (sizeof(integer) == 4) ? "right" : "wrong");
	return fflush(stdout);
}
