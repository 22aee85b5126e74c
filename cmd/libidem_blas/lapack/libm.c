// The pinned LAPACK's mathematical functions, in place of the machine's libm, whose last bits vary.
// They use only IEEE's basic operations, so they are part of the pin: a change here changes LAPACK's bits.
// csqrt and cexp are within 2 units in the last place, and the others within 1.

#include <complex.h>
#include <math.h>

#if defined(__x86_64__)
typedef __float128 quad;
#else
typedef long double quad;
#endif

#define LN2 ((quad)0x1.62e42fefa39efp-1 + 0x1.abc9e3b39803fp-56)
#define LN10 ((quad)0x1.26bb1bbb55516p+1 - 0x1.f48ad494ea3e9p-53)
#define PI ((quad)0x1.921fb54442d18p+1 + 0x1.1a62633145c07p-53)

// Each series takes its first terms in quadruple precision, and the small ones in double.
enum { LEADING = 3 };

// odd_series is Σ s·square^k / (2k + 1): atanh s if square is s², and atan s if it is −s². |s| < 0.42.
static quad odd_series(quad s, quad square) {
	double tail = 0, rough = square;
	for (int k = 28; k >= LEADING; k--) tail = 1.0 / (2 * k + 1) + rough * tail;
	quad sum = tail;
	for (int k = LEADING - 1; k >= 0; k--) sum = (quad)1 / (2 * k + 1) + square * sum;
	return s * sum;
}

// taylor is Σ x^k·first! / (first + k·step)!, for |x| < 0.62 and a step of 1 or 2.
static quad taylor(quad x, int first, int step) {
#define DIVISOR(k) ((first + (k) * step) * (step == 2 ? first + (k) * step - 1 : 1))
	double tail = 1, rough = x;
	for (int k = 18; k > LEADING; k--) tail = 1 + rough * tail / DIVISOR(k);
	quad sum = tail;
	for (int k = LEADING; k > 0; k--) sum = 1 + x * sum / DIVISOR(k);
	return sum;
}

long pinned_lround(double x) {
	long whole = x;
	return whole + (x - whole >= 0.5) - (x - whole <= -0.5);
}

static quad logarithm(double x) {
	if (!(x > 0 && x < INFINITY)) return x == 0 ? -INFINITY : x > 0 ? x : NAN;
	int exponent;
	quad m = frexp(x, &exponent);
	if (m < M_SQRT1_2) m *= 2, exponent--;
	quad s = (m - 1) / (m + 1);
	return exponent * LN2 + 2 * odd_series(s, s * s);
}

static quad exponential(quad x) {
	if (!(x > -1400 && x < 1400)) return x < 0 ? 0 : x > 0 ? INFINITY : NAN;
	int k = pinned_lround(x / LN2);
	return taylor(x - k * LN2, 0, 1) * ldexp(1, k / 2) * ldexp(1, k - k / 2);
}

double pinned_log(double x) { return logarithm(x); }

double pinned_log10(double x) { return logarithm(x) / LN10; }

// LAPACK raises no negative number to a real power.
double pinned_pow(double x, double y) { return y == 0 || x == 1 ? 1 : exponential(y * logarithm(x)); }

// LAPACK's angles lie within a few turns. Beyond 2^30 the results are NaNs.
void pinned_sincos(double x, double *sine, double *cosine) {
	if (!(fabs(x) < 0x1p30)) {
		*sine = *cosine = NAN;
		return;
	}
	long quarters = pinned_lround(x * M_2_PI);
	quad r = quarters == 0 ? x : x - quarters * (PI / 2);
	double s = r * taylor(-r * r, 1, 2), c = taylor(-r * r, 0, 2);
	*sine = (double[]){s, c, -s, -c}[quarters & 3];
	*cosine = (double[]){c, -s, -c, s}[quarters & 3];
}

double pinned_sin(double x) {
	double sine, cosine;
	pinned_sincos(x, &sine, &cosine);
	return sine;
}

double pinned_cos(double x) {
	double sine, cosine;
	pinned_sincos(x, &sine, &cosine);
	return cosine;
}

double pinned_atan2(double y, double x) {
	if (x != x || y != y) return NAN;
	double rise = fabs(y), run = fabs(x);
	quad t = rise == 0 ? 0 : rise == run ? 1 : rise < run ? (quad)rise / run : (quad)run / rise, angle = 0;
	if (t > M_SQRT2 - 1) t = (t - 1) / (t + 1), angle = PI / 4;
	angle += odd_series(t, -t * t);
	if (rise > run) angle = PI / 2 - angle;
	return copysign(signbit(x) ? PI - angle : angle, y);
}

// square_error returns x² − RN(x²), by Dekker's product.
static double square_error(double x) {
	double spread = x * (0x1p27 + 1), high = spread - (spread - x), low = x - high;
	return ((high * high - x * x) + 2 * high * low) + low * low;
}

// hypotenuse corrects the plain root by a step of Newton's. x ≥ y, and x² is far from overflow and underflow.
static double hypotenuse(double x, double y) {
	double root = sqrt(x * x + y * y);
	double residual = ((x * x - root * root) + y * y) + ((square_error(x) - square_error(root)) + square_error(y));
	return root + residual / (2 * root);
}

double pinned_cabs(double complex z) {
	double re = fabs(creal(z)), im = fabs(cimag(z)), x = re > im ? re : im, y = re > im ? im : re;
	if (x == INFINITY || y == INFINITY) return INFINITY;
	if (y == 0) return x;
	if (x > 0x1p-400 && x < 0x1p400) return hypotenuse(x, y);
	double scale = x > 1 ? 0x1p-600 : 0x1p600;
	return hypotenuse(x * scale, y * scale) / scale;
}

double complex pinned_csqrt(double complex z) {
	double x = creal(z), y = cimag(z), size = fabs(x) + fabs(y);
	if (size == 0) return CMPLX(0, y);
	if (isinf(y)) return CMPLX(INFINITY, y);
	double scale = size > 0x1p1000 ? 0x1p-2 : size < 0x1p-900 ? 0x1p100 : 1, square = scale * scale;
	double large = sqrt((fabs(x) * square + pinned_cabs(CMPLX(x * square, y * square))) / 2) / scale, small = fabs(y) / (2 * large);
	return x < 0 ? CMPLX(small, copysign(large, y)) : CMPLX(large, copysign(small, y));
}

double complex pinned_cexp(double complex z) {
	double sine, cosine;
	quad size = creal(z) == 0 ? 1 : exponential(creal(z));
	pinned_sincos(cimag(z), &sine, &cosine);
	return CMPLX(size * cosine, size * sine);
}

long pinned_lroundf(float x) { return pinned_lround(x); }

float pinned_logf(float x) { return pinned_log(x); }

float pinned_log10f(float x) { return pinned_log10(x); }

float pinned_powf(float x, float y) { return pinned_pow(x, y); }

float pinned_sinf(float x) { return pinned_sin(x); }

float pinned_cosf(float x) { return pinned_cos(x); }

void pinned_sincosf(float x, float *sine, float *cosine) {
	double s, c;
	pinned_sincos(x, &s, &c);
	*sine = s, *cosine = c;
}

float pinned_atan2f(float y, float x) { return pinned_atan2(y, x); }

float pinned_cabsf(float complex z) {
	double x = crealf(z), y = cimagf(z);
	return isinf(x) || isinf(y) ? INFINITY : sqrt(x * x + y * y);
}

float complex pinned_csqrtf(float complex z) { return pinned_csqrt(z); }

float complex pinned_cexpf(float complex z) { return pinned_cexp(z); }
