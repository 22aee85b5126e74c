// An ordinary ScaLAPACK program for four ranks. It prints "ROUTINE DIGEST" for each routine, grid and layout.
//
// usage: digests usual   layouts that ScaLAPACK takes
//        digests any     those that only the PBLAS take, or only idem, and the BLAS and LAPACK on one rank
//        digests others  routines that idem leaves to ScaLAPACK, and whose bits do not depend on the grid either

#include "layouts.h"

typedef void routine();

#define DECLARE(name) routine s##name##_, d##name##_, c##name##_, z##name##_, ps##name##_, pd##name##_, pc##name##_, pz##name##_
DECLARE(gemm); DECLARE(syrk); DECLARE(herk); DECLARE(trsm); DECLARE(getrf); DECLARE(getrs); DECLARE(gesv); DECLARE(potrf);
DECLARE(potrs); DECLARE(posv); DECLARE(trtrs); DECLARE(geadd); DECLARE(tradd); DECLARE(axpy); DECLARE(scal);
routine psdot_, pddot_, pcdotu_, pzdotu_, pcdotc_, pzdotc_, psnrm2_, pdnrm2_, pscnrm2_, pdznrm2_, psasum_, pdasum_, pscasum_, pdzasum_;
routine pstran_, pdtran_, pctranc_, pztranc_, psger_, pdger_, pcgerc_, pzgerc_, pssyr_, pdsyr_, pcher_, pzher_;

#define PICK(...) ((routine *[]){__VA_ARGS__}[type])
#define SERIAL(name) PICK(s##name##_, d##name##_, c##name##_, z##name##_)
#define PARALLEL(name) PICK(ps##name##_, pd##name##_, pc##name##_, pz##name##_)
#define WHOLE(a) (a).local, &(a).stride

enum { M = 37, N = 45, K = 70, FLAG = 1 };

static enum type type;
static struct layout layout;
static bool serial;
static double alpha[2], beta[2];

static matrix drawn(int seed, int rows, int cols, double weight) { return draw(type, layout, seed, rows, cols, weight); }

static void print(const char *name, const char *flags, matrix result) {
	uint64_t value = digest(&result);
	if (myrow == 0 && mycol == 0) printf("p%c%s%s %016lx\n", "sdcz"[type], name, flags, value);
}

static void gemm(const char *flags) {
	const char *ta = flags + 1, *tb = flags + 2;
	matrix a = drawn(1, K, K, 0), b = drawn(2, K, K, 0), c = drawn(3, M, N, 0);
	if (serial) SERIAL(gemm)(ta, tb, I(M), I(N), I(K), alpha, WHOLE(a), WHOLE(b), beta, WHOLE(c), FLAG, FLAG);
	else PARALLEL(gemm)(ta, tb, I(M), I(N), I(K), alpha, AT(a), AT(b), beta, AT(c), FLAG, FLAG);
	print("gemm", flags, c);
}

static void rank_update(const char *name, routine *alone, routine *together, const char *flags) {
	matrix a = drawn(1, K, K, 0), c = drawn(3, N, N, 0);
	if (serial) alone(flags + 1, flags + 2, I(N), I(K), alpha, WHOLE(a), beta, WHOLE(c), FLAG, FLAG);
	else together(flags + 1, flags + 2, I(N), I(K), alpha, AT(a), beta, AT(c), FLAG, FLAG);
	print(name, flags, c);
}

static void trsm(const char *f) {
	matrix a = drawn(1, N, N, 4), b = drawn(2, M, N, 0);
	if (serial) SERIAL(trsm)(f + 1, f + 2, f + 3, f + 4, I(M), I(N), alpha, WHOLE(a), WHOLE(b), FLAG, FLAG, FLAG, FLAG);
	else PARALLEL(trsm)(f + 1, f + 2, f + 3, f + 4, I(M), I(N), alpha, AT(a), AT(b), FLAG, FLAG, FLAG, FLAG);
	print("trsm", f, b);
}

static void lu(void) {
	matrix a = drawn(1, K, K, 0), factors = drawn(1, K, K, 0), b = drawn(2, K, 3, 0), c = drawn(3, K, M, 0);
	int ipiv[4 * K], info[3];
	if (serial) {
		SERIAL(gesv)(I(K), I(3), WHOLE(a), ipiv, WHOLE(b), info);
		SERIAL(getrf)(I(K), I(K), WHOLE(factors), ipiv, info + 1);
		SERIAL(getrs)("C", I(K), I(M), WHOLE(factors), ipiv, WHOLE(c), info + 2, FLAG);
	} else {
		PARALLEL(gesv)(I(K), I(3), AT(a), ipiv, AT(b), info);
		PARALLEL(getrf)(I(K), I(K), AT(factors), ipiv, info + 1);
		PARALLEL(getrs)("C", I(K), I(M), AT(factors), ipiv, AT(c), info + 2, FLAG);
	}
	if (info[0] || info[1] || info[2]) abort();
	print("gesv", "", b);
	print("getrf", "", factors);
	print("getrs", "", c);
}

static void cholesky(const char *flags) {
	const char *uplo = flags + 1;
	matrix a = drawn(1, K, K, 20), factor = drawn(1, K, K, 20), b = drawn(2, K, 3, 0), c = drawn(3, K, M, 0);
	int info[3];
	if (serial) {
		SERIAL(posv)(uplo, I(K), I(3), WHOLE(a), WHOLE(b), info, FLAG);
		SERIAL(potrf)(uplo, I(K), WHOLE(factor), info + 1, FLAG);
		SERIAL(potrs)(uplo, I(K), I(M), WHOLE(factor), WHOLE(c), info + 2, FLAG);
	} else {
		PARALLEL(posv)(uplo, I(K), I(3), AT(a), AT(b), info, FLAG);
		PARALLEL(potrf)(uplo, I(K), AT(factor), info + 1, FLAG);
		PARALLEL(potrs)(uplo, I(K), I(M), AT(factor), AT(c), info + 2, FLAG);
	}
	if (info[0] || info[1] || info[2]) abort();
	print("posv", flags, b);
	print("potrf", flags, factor);
	print("potrs", flags, c);
}

// The holder of a vector's first entry is in its scope.
static void reductions(void) {
	matrix x = drawn(1, K, K, 0), y = drawn(2, K, K, 0), result = drawn(3, 1, 1, 0);
	double elsewhere[2];
	void *to = entry_of(&result, 0, 0) ? entry_of(&result, 0, 0) : (void *)elsewhere;
	int *row = &x.stride;
	PICK(psdot_, pddot_, pcdotu_, pzdotu_)(I(K), to, AT(x), I(1), AT(y), I(1));
	print("dotu", "", result);
	PICK(psdot_, pddot_, pcdotc_, pzdotc_)(I(K), to, AT(x), I(1), AT(y), row);
	print("dotc", "", result);
	PICK(psnrm2_, pdnrm2_, pscnrm2_, pdznrm2_)(I(K), to, AT(x), row);
	print("nrm2", "", result);
	PICK(psasum_, pdasum_, pscasum_, pdzasum_)(I(K), to, AT(x), I(1));
	print("asum", "", result);
}

static void served(void) {
	gemm("-NN");
	gemm("-CT");
	rank_update("syrk", SERIAL(syrk), PARALLEL(syrk), "-LN");
	rank_update("syrk", SERIAL(syrk), PARALLEL(syrk), "-UT");
	if (type >= C) rank_update("herk", PICK([C] = cherk_, zherk_), PICK([C] = pcherk_, pzherk_), type == C ? "-UN" : "-LC");
	trsm("-LLNU");
	trsm("-LUCN");
	trsm("-RUNN");
	trsm("-RLCN");
	lu();
	cholesky("-L");
	cholesky("-U");
	if (!serial) reductions();
}

// The second operand has other blocks, so that some entries travel and others stay.
static void others(void) {
	matrix a = draw(type, (struct layout){0, 5, 0, 0}, 1, K, K, 0), t = drawn(1, K, K, 4), c;
	int info, *row = &a.stride;
	c = drawn(2, K, K, 0), PARALLEL(trtrs)("U", "N", "N", I(K), I(K), AT(t), AT(c), &info, FLAG, FLAG, FLAG), print("trtrs", "", c);
	c = drawn(2, K, K, 0), PARALLEL(scal)(I(K), alpha, AT(c), I(1)), print("scal", "", c);
	c = drawn(2, K, K, 0), PARALLEL(axpy)(I(K), alpha, AT(a), row, AT(c), I(1)), print("axpy", "", c);
	c = drawn(2, K, K, 0), PARALLEL(geadd)("N", I(K), I(K), alpha, AT(a), beta, AT(c), FLAG), print("geadd", "", c);
	c = drawn(2, K, K, 0), PARALLEL(tradd)("U", "T", I(K), I(K), alpha, AT(a), beta, AT(c), FLAG, FLAG), print("tradd", "", c);
	c = drawn(2, K, K, 0), PICK(pstran_, pdtran_, pctranc_, pztranc_)(I(K), I(K), alpha, AT(a), beta, AT(c)), print("tran", "", c);
	c = drawn(2, K, K, 0), PICK(psger_, pdger_, pcgerc_, pzgerc_)(I(K), I(K), alpha, AT(a), I(1), AT(a), row, AT(c)), print("ger", "", c);
	c = drawn(2, K, K, 0), PICK(pssyr_, pdsyr_, pcher_, pzher_)("L", I(K), alpha, AT(a), I(1), AT(c), FLAG), print("syr", "", c);
}

static void in_each_type(void (*work)(void)) {
	for (type = S; type < TYPES; type++) {
		store(type, alpha, 0.7, -0.3);
		store(type, beta, -1.1, 0.2);
		work();
	}
}

int main(int count, char **words) {
	static const int grids[][2] = {{1, 1}, {1, 2}, {3, 1}, {2, 2}, {1, 4}};
	static const struct layout usual[] = {{0, 3, 0, 0}, {0, 16, 1, 32}, {0, 64, 0, 0}}, any[] = {{0, 16, 0, 5}, {21, 16, 1, 5}, {2, 7, -1, 3}};
	const char *mode = count == 2 ? words[1] : "usual";
	const bool unusual = strcmp(mode, "any") == 0;
	int rank, ranks;
	Cblacs_pinfo(&rank, &ranks);
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (size_t g = 0; g < sizeof grids / sizeof *grids; g++) {
		if (!open_grid(grids[g][0], grids[g][1])) continue;
		for (int l = 0; l < 3; l++) {
			layout = unusual ? any[l] : usual[l];
			in_each_type(strcmp(mode, "others") == 0 ? others : served);
		}
		serial = unusual && nprow * npcol == 1;
		layout = usual[0];
		if (serial) in_each_type(served);
		serial = false;
		Cblacs_gridexit(context);
	}
	Cblacs_exit(0);
}
