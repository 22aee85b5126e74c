// A library that calls the BLAS in its constructor, which runs before any of libidem_blas.

double cblas_ddot(int n, const double *x, int incx, const double *y, int incy);

double early_dot;

__attribute__((constructor)) static void call_early(void) { early_dot = cblas_ddot(2, (double[]){1, 2}, 1, (double[]){3, 4}, 1); }
