// A ScaLAPACK program for two ranks, or a library whose run() is one.
//
// usage: small          solves a system
//        small eigen    also finds eigenvalues
//        small bad      gives pdgemm a bad argument

#include "layouts.h"

void pdgesv_(), pdgemm_(), pdsyev_();

enum { N = 20, WORK = 10000 };

int run(const char *mode) {
	static double values[N], work[WORK];
	int rank, ranks, ipiv[2 * N], info;
	Cblacs_pinfo(&rank, &ranks);
	open_grid(1, 2);
	const struct layout layout = {0, 4, 0, 0};
	matrix a = draw(D, layout, 1, N, N, 0), b = draw(D, layout, 2, N, N, 0);
	pdgesv_(I(N), I(N), AT(a), ipiv, AT(b), &info);
	const uint64_t solution = digest(&b);
	if (strcmp(mode, "eigen") == 0) pdsyev_("V", "L", I(N), AT(a), values, AT(b), work, I(WORK), &info, 1, 1);
	if (strcmp(mode, "bad") == 0) pdgemm_("N", "N", I(N), I(-1), I(N), work, AT(a), AT(a), work, AT(b), 1, 1);
	if (mycol == 0) printf("%016lx\n", solution);
	fflush(stdout);
	Cblacs_exit(0);
	return info;
}

int main(int count, char **words) { return run(count > 1 ? words[1] : ""); }
