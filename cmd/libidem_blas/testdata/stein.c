// Compares idem's ?stein with the reference one in the library that is named, on matrices that are nearly of rank one.
// It is compiled for each type, with REAL, EPSILON, PARTS, STEBZ and STEIN.

#include <dlfcn.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../../libidem/testdata/values.h"

#define TEXT(name) #name
#define NAME(name) TEXT(name)
#define WANT(condition) \
	if (!(condition)) fprintf(stderr, "%s, seed %d: want %s\n", NAME(STEIN), seed, #condition), exit(1)

enum { N = 3, LEADING = N + 1, SEEDS = 60000 };

typedef void routine();
extern routine STEBZ, STEIN;

struct result {
	REAL z[N][LEADING][PARTS];
	int failed[N], info;
};

static int seed, n = N, count, blocks, block_of[N], block_ends[N], iwork[3 * N];
static REAL d[N], e[N], w[N], work[5 * N];

static void find_eigenvalues(void) {
	double x = entry(1, seed, 0), y = entry(2, seed, 0);
	memcpy(d, (REAL[N]){x * x, y * y, EPSILON * entry(3, seed, 0)}, sizeof d);
	memcpy(e, (REAL[N]){x * y, EPSILON * entry(4, seed, 0)}, sizeof e);
	REAL zero = 0;
	int info;
	STEBZ("A", "B", &n, &zero, &zero, &n, &n, &zero, d, e, &count, &blocks, w, block_of, block_ends, work, iwork, &info, 1L, 1L);
	WANT(info == 0 && count == N);
}

static struct result vectors_by(routine *stein) {
	struct result r = {0};
	stein(&n, d, e, &count, w, block_of, block_ends, r.z, &(int){LEADING}, work, iwork, r.failed, &r.info);
	return r;
}

static void check_eigenvector(const struct result *r, int j) {
	for (int i = 0; i < N; i++) {
		long double residual = ((long double)d[i] - w[j]) * r->z[j][i][0], product = -(i == j);
		if (i > 0) residual += (long double)e[i - 1] * r->z[j][i - 1][0];
		if (i + 1 < N) residual += (long double)e[i] * r->z[j][i + 1][0];
		for (int k = 0; k < N; k++) product += (long double)r->z[i][k][0] * r->z[j][k][0];
		WANT(fabsl(residual) <= 20 * N * EPSILON * (d[0] + d[1]));
		WANT(fabsl(product) <= 20 * N * EPSILON);
		WANT(PARTS == 1 || r->z[j][i][PARTS - 1] == 0);
	}
}

int main(int argc, char **argv) {
	routine *reference = dlsym(dlopen(argv[argc - 1], RTLD_NOW), NAME(STEIN));
	WANT(reference && reference != STEIN);
	int mended = 0;
	for (seed = 0; seed < SEEDS; seed++) {
		find_eigenvalues();
		struct result theirs = vectors_by(reference), ours = vectors_by(STEIN);
		WANT(ours.info == 0 && ours.failed[0] == 0);
		for (int k = 0; k < theirs.info; k++, mended++) {
			int j = theirs.failed[k] - 1;
			check_eigenvector(&ours, j);
			memcpy(theirs.z[j], ours.z[j], sizeof ours.z[j]);
		}
		WANT(SAME(theirs.z, ours.z));
	}
	WANT(mended > 0);

	// A number that is no eigenvalue is still reported, with the reference's last iterate.
	memcpy(d, (REAL[N]){0.01, 0.02, 0.03}, sizeof d);
	memcpy(e, (REAL[N]){0.001, 0.001}, sizeof e);
	memcpy(w, (REAL[N]){0.5}, sizeof w);
	count = 1, block_of[0] = 1, block_ends[0] = N;
	struct result theirs = vectors_by(reference), ours = vectors_by(STEIN);
	WANT(ours.info == 1 && ours.failed[0] == 1 && SAME(theirs.z, ours.z));
}
