// With LIBRARY, a stand-in for a ScaLAPACK whose integers have 64 bits. Without, its caller.

#include <stdint.h>
#include <stdio.h>

void pdpotrf_(const char *uplo, const int64_t *n, double *a, const int64_t *ia, const int64_t *ja, const int64_t *desca, int64_t *info, size_t length);

#ifdef LIBRARY

void blacs_gridinfo_(const int64_t *context, int64_t *rows, int64_t *cols, int64_t *row, int64_t *col) {
	*rows = *cols = *context == 0 ? 1 : -1;
	*row = *col = *context == 0 ? 0 : -1;
}

void igesd2d_(void) {}
void igerv2d_(void) {}

void pdpotrf_(const char *uplo, const int64_t *n, double *a, const int64_t *ia, const int64_t *ja, const int64_t *desca, int64_t *info, size_t length) {
	*info = *n + *ia + *ja + desca[8] + length;
}

#else

int main(void) {
	int64_t one = 1, desc[9] = {1, 0, 1, 1, 1, 1, 0, 0, 1}, info = -1;
	double a = 4;
	pdpotrf_("L", &one, &a, &one, &one, desc, &info, 1);
	puts(info == 5 ? "right" : "wrong");
}

#endif
