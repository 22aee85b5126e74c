// Prints a digest of many short calls of each routine that C serves. Under IDEM_ISA=generic Go serves
// them all, and the digests must be the same. Most entries have few bits and far-apart exponents, so that
// sums lie on rounding boundaries or just beside them.

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// With no prototypes, one loop calls all four types. Only the scalars and results of CBLAS would differ.
typedef void routine();
#define FOUR(s, d, c, z) extern routine s, d, c, z; static routine *const s##all[] = {s, d, c, z};
FOUR(scopy_, dcopy_, ccopy_, zcopy_)
FOUR(sswap_, dswap_, cswap_, zswap_)
FOUR(sscal_, dscal_, cscal_, zscal_)
FOUR(saxpy_, daxpy_, caxpy_, zaxpy_)
FOUR(sgemv_, dgemv_, cgemv_, zgemv_)
FOUR(sgemm_, dgemm_, cgemm_, zgemm_)
FOUR(srot_, drot_, csrot_, zdrot_)
FOUR(sger_, dger_, cgeru_, zgeru_)
routine cgerc_, zgerc_, cblas_zgerc;
routine csscal_, zdscal_, cblas_cdotu_sub, cblas_zdotu_sub, cblas_cdotc_sub, cblas_zdotc_sub, cblas_dgemm, cblas_zgemm, cblas_cgemm, cblas_dgemv, cblas_dger;
void cblas_sgemm(int, int, int, int, int, int, float, const void *, int, const void *, int, float, void *, int);
int isamax_(), idamax_(), icamax_(), izamax_();
float sdot_(), snrm2_(), scnrm2_(), sasum_(), scasum_();
double ddot_(), dnrm2_(), dznrm2_(), dasum_(), dzasum_();

static uint64_t state = 1;

static unsigned below(unsigned limit) {
	state = state * 6364136223846793005u + 1442695040888963407u;
	return (state >> 33) % limit;
}

enum { DENSE, BOUNDARY, NEAR_UNDERFLOW, SPECIAL, SPARSE, FAMILIES };

static double draw(int family, bool single) {
	static const double specials[] = {0, -0.0, INFINITY, -INFINITY, NAN, -NAN, 0x1p-1074, 0x1p-149, 0x1p1023, 0x1p127};
	double sign = below(2) ? 1 : -1, dense = sign * (below(1 << 30) + 0x1p-30 * below(1 << 30)) * 0x1p-30;
	int digits = single ? 24 : 53;
	switch (family) {
	case BOUNDARY: return sign * ldexp(1 + 2 * below(2), (int[]){0, 0, 0, 0, -digits, -digits, -digits / 2, -digits - 28, -2 * digits}[below(9)]);
	case NEAR_UNDERFLOW: return ldexp(dense, -(int)(single ? 50 + below(30) : 390 + below(160)));
	case SPARSE: return below(4) ? sign * 0.0 : ldexp(dense, below(3) ? 0 : single ? -100 : -600);
	case SPECIAL: return below(12) ? dense : specials[below(10)];
	}
	return dense;
}

enum { PARTS = 2 * 67 * 67 };

typedef union {
	float s[PARTS];
	double d[PARTS];
} array;

static void fill(void *x, int count, int family, bool single) {
	for (int i = 0; i < count; i++) {
		if (single) ((float *)x)[i] = draw(family, single);
		else ((double *)x)[i] = draw(family, single);
	}
}

// fill_scalar mostly gives a real number.
static void fill_scalar(double x[2], int family, bool single) {
	double re = (double[]){1, 1, -1, 0, draw(family, single), draw(DENSE, single)}[below(6)], im = below(4) ? 0 : draw(family, single);
	if (single) memcpy(x, (float[]){re, im}, sizeof(float[2]));
	else x[0] = re, x[1] = im;
}

static float single_of(const double *scalar) {
	float x;
	memcpy(&x, scalar, sizeof x);
	return x;
}

static uint64_t mix(uint64_t digest, const void *data, size_t size) {
	for (size_t i = 0; i < size / 4; i++) {
		uint32_t word;
		memcpy(&word, (const char *)data + 4 * i, 4);
		digest = (digest ^ word ^ digest >> 31) * 0x9E3779B97F4A7C15u;
	}
	return digest;
}

static const char *const names[] = {"copy", "swap", "scal", "real scal", "axpy", "iamax", "dot", "nrm2", "asum", "rot", "gemv", "gemm", "ger", "row-major"};

static uint64_t call(int which, int type, uint64_t digest) {
	static array a, b, c;
	bool single = type % 2 == 0;
	int family = below(FAMILIES), length = 1 + below(below(8) ? 6 : below(8) ? 80 : 560), incx = below(4) ? 1 : 3 - (int)below(5), incy = below(4) ? 1 : 2;
	int most = below(20) ? 11 : below(2) ? 40 : 66, sides = most == 66 ? 5 : most;
	int m = 1 + below(sides), n = 1 + below(sides), k = 1 + below(most), ld = most + below(2);
	int used = which < 10 ? 6 * length : 2 * ld * ld, nonzero_incx = incx ? incx : 1;
	const char *first = &"NTCntc"[below(6)], *second = &"NTC"[below(3)];
	double alpha[2], beta[2], result[2] = {0};
	fill(&a, used, family, single), fill(&b, used, family, single), fill(&c, used, family, single);
	fill_scalar(alpha, family, single), fill_scalar(beta, family, single);
	int (*const iamax[])() = {isamax_, idamax_, icamax_, izamax_};
	routine *const dots[][2] = {{cblas_cdotu_sub, cblas_cdotc_sub}, {cblas_zdotu_sub, cblas_zdotc_sub}};
	switch (which) {
	case 0: scopy_all[type](&length, &a, &incx, &c, &incy); break;
	case 1: sswap_all[type](&length, &a, &incx, &c, &incy); break;
	case 2: sscal_all[type](&length, alpha, &c, &incx); break;
	case 3: (single ? csscal_ : zdscal_)(&length, alpha, &c, &incx); break;
	case 4: saxpy_all[type](&length, alpha, &a, &incx, &c, &incy); break;
	case 5: *result = iamax[type](&length, &a, &incx); break;
	case 6:
		if (type < 2) *result = single ? sdot_(&length, &a, &incx, &b, &incy) : ddot_(&length, &a, &incx, &b, &incy);
		else dots[type - 2][below(2)](length, &a, incx, &b, incy, result);
		break;
	case 7: *result = single ? (type ? scnrm2_ : snrm2_)(&length, &a, &incx) : (type > 1 ? dznrm2_ : dnrm2_)(&length, &a, &incx); break;
	case 8: *result = single ? (type ? scasum_ : sasum_)(&length, &a, &incx) : (type > 1 ? dzasum_ : dasum_)(&length, &a, &incx); break;
	case 9: srot_all[type](&length, &a, &incx, &c, &incy, alpha, beta); break;
	case 10: sgemv_all[type](first, &m, &n, alpha, &a, &ld, &b, &nonzero_incx, beta, &c, &incy); break;
	case 11: sgemm_all[type](first, second, &m, &n, &k, alpha, &a, &ld, &b, &ld, beta, &c, &ld); break;
	case 12: (type < 2 || below(2) ? sger_all[type] : single ? cgerc_ : zgerc_)(&m, &n, alpha, &a, &nonzero_incx, &b, &incy, &c, &ld); break;
	default:
		if (type == 3) cblas_zgerc(101, m, n, alpha, &a, nonzero_incx, &c, incy, &b, ld);
		if (type >= 2) (single ? cblas_cgemm : cblas_zgemm)(101, 111 + below(3), 111 + m % 3, m, n, k, alpha, &a, ld, &b, ld, beta, &c, ld);
		if (type == 1) cblas_dgemm(101, 111 + below(3), 111 + m % 3, m, n, k, *alpha, &a, ld, &b, ld, *beta, &c, ld);
		if (type == 0) cblas_sgemm(101, 111 + below(3), 111 + m % 3, m, n, k, single_of(alpha), &a, ld, &b, ld, single_of(beta), &c, ld);
		if (type == 1) cblas_dger(101, m, n, *alpha, &b, nonzero_incx, &c, incy, &a, ld);
		if (type == 1) cblas_dgemv(101, 111 + below(3), m, n, *alpha, &a, ld, &c, 1, *beta, &b, incy);
	}
	size_t bytes = used * (single ? sizeof(float) : sizeof(double));
	return mix(mix(mix(mix(digest, &a, bytes), &b, bytes), &c, bytes), result, sizeof result);
}

// near_tie gives a vector whose norm lies on the tie above 1, or 2^-miss of a last place to one side of it.
// With p digits, (1 + 2^-p)² is 1 + 2^(1-p) + 2^-2p.
static void near_tie(double x[6], int digits, int miss, int side) {
	double half_place = ldexp(1, -digits), root = ldexp(1, -digits / 2);
	x[0] = 1, x[1] = root, x[2] = digits % 2 ? 0 : root, x[3] = half_place, x[4] = x[5] = 0;
	if (side > 0) x[4] = ldexp(root, -miss / 2);
	if (side < 0) x[3] -= ldexp(half_place, -(miss < digits ? miss : digits));
}

static uint64_t norms_near_ties(void) {
	const int scales[] = {0, 40, -40, 700, -700, -1000, 1023}, six = 6, three = 3, one = 1;
	uint64_t digest = 0;
	for (int miss = 1; miss < 120; miss++)
		for (int side = -1; side <= 1; side++)
			for (size_t k = 0; k < sizeof scales / sizeof *scales; k++) {
				double x[6], wide[6];
				float narrow[6];
				near_tie(x, 53, miss, side);
				for (int i = 0; i < 6; i++) wide[i] = ldexp(x[i], scales[k]);
				near_tie(x, 24, miss, side);
				for (int i = 0; i < 6; i++) narrow[i] = ldexp(x[i], scales[k] / 9);
				double norms[] = {snrm2_(&six, narrow, &one), scnrm2_(&three, narrow, &one), dnrm2_(&six, wide, &one), dznrm2_(&three, wide, &one)};
				digest = mix(digest, norms, sizeof norms);
			}
	return digest;
}

int main(void) {
	printf("nrm2 near ties %016llx\n", (unsigned long long)norms_near_ties());
	for (int which = 0; which < (int)(sizeof names / sizeof *names); which++)
		for (int type = 0; type < 4; type++) {
			uint64_t digest = 0;
			for (int round = 0; round < 4000; round++) digest = call(which, type, digest);
			printf("%c %s %016llx\n", "sdcz"[type], names[which], (unsigned long long)digest);
		}
}
