// Tests on four ranks what a program with its own pxerbla hears of bad arguments, and what info it gets.

#include "layouts.h"

void pdgesv_(), pdgetrs_(), pdpotrf_(), pdgemm_(), pdnrm2_();

enum { N = 20 };

static char heard[32];

void pxerbla_(const int *, const char *, const int *, size_t);
void pxerbla_(const int *in, const char *name, const int *number, size_t length) {
	(void)in;
	snprintf(heard, sizeof heard, "%.*s %d", (int)length, name, *number);
}

static int info;

static void expect(int line, const char *message, int its_info) {
	if (strcmp(heard, message) != 0 || info != its_info) {
		fprintf(stderr, "line %d: pxerbla heard '%s' and info is %d; want '%s' and %d\n", line, heard, info, message, its_info);
		exit(1);
	}
	heard[0] = info = 0;
}

#define EXPECT(message, its_info) expect(__LINE__, message, its_info)

static matrix with(matrix a, int entry, int value) {
	a.desc[entry - 1] = value;
	return a;
}

int main(void) {
	int rank, ranks, ipiv[2 * N] = {0};
	Cblacs_pinfo(&rank, &ranks);
	open_grid(2, 2);
	const bool last = myrow == 1 && mycol == 1;
	const struct layout usual = {0, 4, 0, 0}, long_one = {3, 4, 0, 0};
	matrix a = draw(D, usual, 1, N, N, 0), b = draw(D, usual, 2, N, N, 0), bad;
	const uint64_t before = digest(&a);
	double one = 1, norm;

	pdgesv_(I(-1), I(1), AT(a), ipiv, AT(b), &info), EXPECT("PDGESV 1", -1);
	pdgesv_(I(N), I(N + 1), AT(a), ipiv, AT(b), &info), EXPECT("PDGESV 2", -2);
	pdgetrs_("X", I(N), I(1), AT(a), ipiv, AT(b), &info), EXPECT("PDGETRS 1", -1);
	pdgetrs_("n", I(N), I(1), AT(a), ipiv, AT(b), &info), EXPECT("PDGETRS 8", -8);
	bad = with(a, 1, 501), pdpotrf_("L", I(N), AT(bad), &info), EXPECT("PDPOTRF 601", -601);
	bad = with(a, 2, -1), pdpotrf_("L", I(N), AT(bad), &info), EXPECT("PDPOTRF 602", -602);
	bad = with(a, 6, 0), pdpotrf_("L", I(N), AT(bad), &info), EXPECT("PDPOTRF 606", -606);
	bad = with(a, 7, 2), pdpotrf_("L", I(N), AT(bad), &info), EXPECT("PDPOTRF 607", -607);
	bad = with(draw(D, long_one, 1, N, N, 0), 9, 2), pdpotrf_("L", I(N), AT(bad), &info), EXPECT("PDPOTRF 609", -609);
	bad = with(b, 2, -1), pdgesv_(I(N), I(1), AT(a), ipiv, AT(bad), &info), EXPECT("PDGESV 1102", -1102);

	// What one rank gets wrong, all hear.
	bad = with(a, 9, last ? 3 : N), pdpotrf_("L", I(N), AT(bad), &info), EXPECT("PDPOTRF 609", -609);
	pdpotrf_(last ? "U" : "L", I(N), AT(a), &info), EXPECT("PDPOTRF 1", -1);
	pdpotrf_("L", I(N - last), AT(a), &info), EXPECT("PDPOTRF 2", -2);
	pdgesv_(I(N), I(1), AT(a), last ? NULL : ipiv, AT(b), &info), EXPECT("PDGESV 7", -7);
	pdgemm_("N", "N", I(N), I(N), I(N - last), &one, AT(b), AT(b), &one, AT(a)), EXPECT("PDGEMM 5", 0);

	bad = with(b, 7, 2), pdgemm_("N", "N", I(N), I(N), I(N), &one, AT(bad), AT(b), &one, AT(a)), EXPECT("PDGEMM 1009", 0);
	pdnrm2_(I(N), &norm, AT(a), I(2)), EXPECT("PDNRM2 7", 0);
	if (digest(&a) != before) return 1;

	// These are no errors. Only some ranks make the first two calls.
	if (last) pdgemm_("N", "N", I(0), I(N), I(N), &one, AT(b), AT(b), &one, AT(a));
	if (mycol == 0) pdnrm2_(I(N), &norm, AT(a), I(1));
	for (int i = 0; i < N; i++)
		if (entry_of(&a, i, 6)) store(D, entry_of(&a, i, 6), 0, 0);
	pdgesv_(I(N), I(1), AT(a), ipiv, AT(b), &info), EXPECT("", 7);
	a = draw(D, usual, 1, N, N, N);
	if (entry_of(&a, 9, 9)) store(D, entry_of(&a, 9, 9), -1, 0);
	pdpotrf_("U", I(N), AT(a), &info), EXPECT("", 10);
	Cblacs_exit(0);
}
