// Compares the pinned LAPACK's mathematical functions with glibc's in long double.

#include <stdio.h>

#include "../../libidem/testdata/values.h"
#include "../lapack/libm.c"

static void check(const char *name, double x, double y, double got, long double want, double units) {
	double rounded = want, unit = nextafter(fabs(rounded), INFINITY) - fabs(rounded);
	if (got == rounded || (isnan(got) && isnan(want)) || fabsl(got - want) <= units * unit) return;
	fprintf(stderr, "%s of %a and %a is %a, not %a\n", name, x, y, got, rounded);
	exit(1);
}

static void check_all(double x, double y) {
	double complex z = CMPLX(x, y);
	check("log", x, 0, pinned_log(x), logl(x), 0.51);
	check("log10", x, 0, pinned_log10(x), log10l(x), 0.51);
	check("atan2", y, x, pinned_atan2(y, x), atan2l(y, x), 0.51);
	check("cabs", x, y, pinned_cabs(z), cabsl(z), fabs(x) + fabs(y) < 0x1p-1021 ? 1 : 0.51);
	if (isfinite(x) && isfinite(y)) {
		check("re csqrt", x, y, creal(pinned_csqrt(z)), creall(csqrtl(z)), 2);
		check("im csqrt", x, y, cimag(pinned_csqrt(z)), cimagl(csqrtl(z)), 2);
	}
	if (!(fabs(y) < 20)) return;
	check("sin", y, 0, pinned_sin(y), sinl(y), 0.51);
	check("cos", y, 0, pinned_cos(y), cosl(y), 0.51);
	check("pow", fabs(x), y, pinned_pow(fabs(x), y), powl(fabs(x), y), 0.52);
	check("lround", y, 0, pinned_lround(y), lroundl(y), 0);
	if (fabs(x) < 700) check("im cexp", x, y, cimag(pinned_cexp(z)), cimagl(cexpl(z)), 1.6);
}

int main(void) {
	const double edges[] = {0, -0.0, 0.5, -2.5, 1, -1, 2, 1000, 0x1p-1074, 0x1.fffffffffffffp1023, M_PI, M_PI_2, INFINITY, -INFINITY, NAN};
	enum { EDGES = sizeof edges / sizeof *edges };
	for (int i = 0; i < EDGES * EDGES; i++) check_all(edges[i / EDGES], edges[i % EDGES]);
	for (int i = 0; i < 20000; i++) {
		double x = 8 * entry(1, i, 0), y = 8 * entry(2, i, 0);
		check_all(x, y);
		check_all(ldexp(x, 1020 * entry(3, i, 0)), i % 2 ? y : ldexp(y, 1020 * entry(4, i, 0)));
	}
}
