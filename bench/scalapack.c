// Times libidem_scalapack beside the ScaLAPACK that this program is linked with, in turns, on a grid of one row.
//
// cc -O2 bench/scalapack.c -o build/scalapack -lscalapack-openmpi -ldl
// LD_PRELOAD=libopenblas.so mpirun -n 2 build/scalapack lib/libidem_scalapack.so [ORDER [BLOCK]]

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void routine();
routine pdgemm_, pdgesv_, pdposv_, pdtrsm_, pdsyrk_, pddot_;
void Cblacs_pinfo(int *, int *), Cblacs_get(int, int, int *), Cblacs_gridinit(int *, const char *, int, int);
void Cblacs_barrier(int, const char *), Cblacs_exit(int);
int numroc_(const int *, const int *, const int *, const int *, const int *);

static int rank, ranks, n = 2048, block = 64, one = 1, info, desc[9], *ipiv;
static double *a, *b, *c, unit = 1, result;

#define AT(x) x, &one, &one, desc

static void gemm(routine *f) { f("N", "N", &n, &n, &n, &unit, AT(a), AT(b), &unit, AT(c), 1, 1); }
static void syrk(routine *f) { f("L", "N", &n, &n, &unit, AT(b), &unit, AT(c), 1, 1); }
static void trsm(routine *f) { f("L", "L", "N", "N", &n, &n, &unit, AT(a), AT(b), 1, 1, 1, 1); }
static void gesv(routine *f) { f(&n, &one, AT(c), ipiv, AT(b), &info); }
static void posv(routine *f) { f("L", &n, &one, AT(a), AT(b), &info, 1); }

static void dots(routine *f) {
	for (int i = 0; i < 1000; i++) f(&n, &result, AT(b), &n, AT(c), &n);
}

// fill makes a positive definite, by its lower triangle.
static void fill(int cols) {
	srand48(rank);
	for (size_t i = 0; i < (size_t)n * cols; i++) a[i] = drand48() - 0.5, b[i] = drand48() - 0.5, c[i] = drand48() - 0.5;
	for (int j = 0; j < cols; j++) a[(size_t)j * n + (j / block * ranks + rank) * block + j % block] = n;
}

static double now(int context) {
	struct timespec t;
	Cblacs_barrier(context, "All");
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + 1e-9 * t.tv_nsec;
}

int main(int count, char **words) {
	const struct {
		const char *name;
		void (*call)(routine *);
		routine *peer;
	} cases[] = {{"pdgemm_", gemm, pdgemm_}, {"pdsyrk_", syrk, pdsyrk_}, {"pdtrsm_", trsm, pdtrsm_},
		{"pdgesv_", gesv, pdgesv_}, {"pdposv_", posv, pdposv_}, {"pddot_", dots, pddot_}};
	void *idem = count > 1 ? dlopen(words[1], RTLD_NOW) : NULL;
	if (!idem) return fputs("name libidem_scalapack.so\n", stderr), 2;
	if (count > 2) n = atoi(words[2]);
	if (count > 3) block = atoi(words[3]);
	int context, zero = 0;
	Cblacs_pinfo(&rank, &ranks);
	Cblacs_get(0, 0, &context);
	Cblacs_gridinit(&context, "Row", 1, ranks);
	const int cols = numroc_(&n, &block, &rank, &zero, &ranks);
	memcpy(desc, (int[]){1, context, n, n, block, block, 0, 0, n}, sizeof desc);
	a = malloc(3 * sizeof *a * n * cols), b = a + (size_t)n * cols, c = b + (size_t)n * cols;
	ipiv = malloc((n + block) * sizeof *ipiv);

	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		double least[2] = {INFINITY, INFINITY};
		for (int turn = 0; turn < 6; turn++) {
			fill(cols);
			const double start = now(context);
			cases[i].call(turn % 2 ? cases[i].peer : (routine *)dlsym(idem, cases[i].name));
			const double time = now(context) - start;
			if (time < least[turn % 2]) least[turn % 2] = time;
		}
		if (rank == 0) printf("%-8s idem %.4f s, ScaLAPACK %.4f s, ratio %.2f\n", cases[i].name, least[0], least[1], least[0] / least[1]);
	}
	Cblacs_exit(0);
	return info != 0;
}
