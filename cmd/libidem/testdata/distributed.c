// Tests idem_mpi.h on four ranks: its bits against idem.h's, and its conventions against ScaLAPACK's.

#include <idem_mpi.h>
#include <math.h>

#include "check.h"

void Cblacs_get(int, int, int *), Cblacs_gridinit(int *, const char *, int, int), Cblacs_gridexit(int);
void Cblacs_gridinfo(int, int *, int *, int *, int *);
int numroc_(const int *, const int *, const int *, const int *, const int *);
int indxl2g_(const int *, const int *, const int *, const int *, const int *);
void pdgetrf_(const int *, const int *, double *, const int *, const int *, const int *, int *, int *);
void pdgetrs_(const char *, const int *, const int *, const double *, const int *, const int *, const int *, const int *,
	double *, const int *, const int *, const int *, int *, size_t);

// Each submatrix starts at (FIRST, FIRST) of a larger matrix.
enum { COL = IDEM_COL_MAJOR, ORDER = 45, SIDES = 3, BLOCK = 4, FIRST = 2 * BLOCK + 1, WHOLE = FIRST + ORDER + 2 };

static const int n = ORDER, nrhs = SIDES, first = FIRST, block = BLOCK, whole = WHOLE;
static int context, nprow, npcol, myrow, mycol;

typedef struct {
	int desc[9];
	double local[WHOLE * WHOLE];
} array;

// deal gives the caller its part of a column-major matrix, where ScaLAPACK's own functions put it.
static array deal(int cols, const double *values) {
	const int rsrc = nprow - 1, csrc = npcol / 2;
	array a = {{1, context, WHOLE, WHOLE, BLOCK, BLOCK, rsrc, csrc, WHOLE}, {0}};
	for (int q = 1; q <= numroc_(&whole, &block, &mycol, &csrc, &npcol); q++)
		for (int p = 1; p <= numroc_(&whole, &block, &myrow, &rsrc, &nprow); p++) {
			int i = indxl2g_(&p, &block, &myrow, &rsrc, &nprow) - FIRST, j = indxl2g_(&q, &block, &mycol, &csrc, &npcol) - FIRST;
			a.local[p - 1 + (q - 1) * WHOLE] = i >= 0 && i < ORDER && j >= 0 && j < cols ? values[i + j * ORDER] : -7;
		}
	return a;
}

static int near(const array *a, const array *b) {
	for (int i = 0; i < WHOLE * WHOLE; i++)
		if (!(fabs(a->local[i] - b->local[i]) < 1e-9)) return 0;
	return 1;
}

#define AT(a) a.local, FIRST, FIRST, a.desc
#define BY_ADDRESS(a) a.local, &first, &first, a.desc

static void test_gemm(idem_grid *grid, const idem_options *options) {
	double *a = column_major(1, n, n), *b = column_major(2, n, n), *c = column_major(3, n, n);
	array left = deal(n, a), right = deal(n, b), result = deal(n, c);
	OK(idem_pdgemm(grid, IDEM_TRANS, IDEM_NO_TRANS, n, n, n, 0.3, AT(left), AT(right), -2, AT(result), options));
	OK(idem_dgemm(COL, IDEM_TRANS, IDEM_NO_TRANS, n, n, n, 0.3, a, n, b, n, -2, c, n, options));
	CHECK(SAME(result.local, deal(n, c).local));
}

static void test_solves(idem_grid *grid, const idem_options *options) {
	double *a = column_major(1, n, n), *b = column_major(2, n, nrhs), x[ORDER * SIDES];
	const array original = deal(n, a), sides = deal(nrhs, b);
	array lu = original, theirs = original, solution = sides;
	int ipiv[WHOLE + BLOCK] = {0}, their_ipiv[WHOLE + BLOCK] = {0}, pivots[ORDER], info;

	idem_report report = IDEM_REPORT_INIT, alone = report;
	OK(idem_pdsolve(grid, n, nrhs, AT(original), AT(solution), &report, options));
	OK(idem_dsolve(COL, n, nrhs, a, n, b, n, x, n, &alone, options));
	CHECK(SAME(solution.local, deal(nrhs, x).local) && memcmp(&report, &alone, sizeof report) == 0);

	solution = sides;
	OK(idem_pdgesv(grid, n, nrhs, AT(lu), ipiv, AT(solution), &info, options));
	memcpy(x, b, sizeof x);
	OK(idem_dgesv(COL, n, nrhs, a, n, pivots, x, n, NULL, options));
	CHECK(info == 0 && SAME(lu.local, deal(n, a).local) && SAME(solution.local, deal(nrhs, x).local));

	pdgetrf_(&n, &n, BY_ADDRESS(theirs), their_ipiv, &info);
	// ScaLAPACK leaves scraps after the last pivot.
	const int last = FIRST + ORDER - 1, held = numroc_(&last, &block, &myrow, &lu.desc[6], &nprow);
	CHECK(info == 0 && near(&lu, &theirs) && memcmp(ipiv, their_ipiv, held * sizeof(int)) == 0);

	array by_idem = sides, by_scalapack = sides;
	OK(idem_pdgetrs(grid, IDEM_TRANS, n, nrhs, AT(lu), ipiv, AT(by_idem), options));
	OK(idem_dgetrs(COL, IDEM_TRANS, n, nrhs, a, n, pivots, b, n, options));
	pdgetrs_("T", &n, &nrhs, BY_ADDRESS(lu), ipiv, BY_ADDRESS(by_scalapack), &info, 1);
	CHECK(SAME(by_idem.local, deal(nrhs, b).local) && info == 0 && near(&by_idem, &by_scalapack));
}

static void test_cholesky(idem_grid *grid, const idem_options *options, int uplo) {
	double *a = column_major(1, n, n), *b = column_major(2, n, nrhs);
	for (int i = 0; i < n; i++) a[i + i * n] += 4 * n;
	array factor = deal(n, a), again = factor, x = deal(nrhs, b), y = x;
	int info;
	OK(idem_pdposv(grid, uplo, n, nrhs, AT(factor), AT(x), &info, options));
	OK(idem_pdpotrf(grid, uplo, n, AT(again), &info, options));
	OK(idem_pdpotrs(grid, uplo, n, nrhs, AT(again), AT(y), options));
	OK(idem_dposv(COL, uplo, n, nrhs, a, n, b, n, &info, options));
	CHECK(SAME(factor.local, deal(n, a).local) && SAME(again.local, factor.local) && SAME(x.local, deal(nrhs, b).local) && SAME(y.local, x.local));
	a[20 + 20 * n] = -1;
	again = deal(n, a);
	FAILS(idem_pdpotrf(grid, uplo, n, AT(again), &info, options), IDEM_NOT_POSITIVE_DEFINITE, "column 21");
	CHECK(info == 21);
}

typedef struct {
	int desc[9];
	double local[2 * WHOLE * WHOLE];
} complex_array;

static complex_array deal_complex(int cols, const double *values) {
	complex_array a;
	for (int part = 0; part < 2; part++) {
		double parts[ORDER * ORDER];
		for (int k = 0; k < n * cols; k++) parts[k] = values[2 * k + part];
		const array dealt = deal(cols, parts);
		memcpy(a.desc, dealt.desc, sizeof a.desc);
		for (int k = 0; k < WHOLE * WHOLE; k++) a.local[2 * k + part] = dealt.local[k];
	}
	return a;
}

static void test_complex(idem_grid *grid, const idem_options *options) {
	double *a = column_major(1, 2 * n, n), *b = column_major(2, 2 * n, nrhs), x[2 * ORDER * SIDES];
	complex_array lu = deal_complex(n, a), solution = deal_complex(nrhs, b);
	int ipiv[WHOLE + BLOCK], pivots[ORDER];
	OK(idem_pzsolve(grid, n, nrhs, AT(lu), AT(solution), NULL, options));
	OK(idem_zsolve(COL, n, nrhs, a, n, b, n, x, n, NULL, options));
	CHECK(SAME(solution.local, deal_complex(nrhs, x).local));

	solution = deal_complex(nrhs, b);
	OK(idem_pzgetrf(grid, n, n, AT(lu), ipiv, NULL, options));
	OK(idem_pzgetrs(grid, IDEM_CONJ_TRANS, n, nrhs, AT(lu), ipiv, AT(solution), options));
	OK(idem_zgetrf(COL, n, n, a, n, pivots, NULL, options));
	OK(idem_zgetrs(COL, IDEM_CONJ_TRANS, n, nrhs, a, n, pivots, b, n, options));
	CHECK(SAME(lu.local, deal_complex(n, a).local) && SAME(solution.local, deal_complex(nrhs, b).local));
}

static void test_failures(idem_grid *grid) {
	double *a = column_major(1, n, n);
	memset(a + 30 * n, 0, n * sizeof *a);
	array lu = deal(n, a), b = lu;
	int ipiv[WHOLE + BLOCK], info, last = myrow == nprow - 1 && mycol == npcol - 1;
	FAILS(idem_pdsolve(grid, n, 1, AT(lu), AT(b), NULL, NULL), IDEM_SINGULAR, "column 31");
	FAILS(idem_pdgetrf(grid, n, n, AT(lu), ipiv, &info, NULL), IDEM_SINGULAR, "column 31");
	CHECK(info == 31);

	// One rank's fault is every rank's status.
	FAILS(idem_pdgetrf(grid, n, n, AT(lu), last ? NULL : ipiv, &info, NULL), IDEM_BAD_ARGUMENT, "ipiv is null");
	FAILS(idem_pdgetrs(grid, last ? 'N' : IDEM_NO_TRANS, n, 1, AT(lu), ipiv, AT(b), NULL), IDEM_BAD_ARGUMENT, "trans is 78");
	FAILS(idem_allreduce_dsum(grid, -last, a, 1, a, NULL), IDEM_BAD_ARGUMENT, "n is -1");
	idem_options options = in_arithmetic(last ? IDEM_ORDERED : IDEM_EXACT);
	if (nprow * npcol > 1) FAILS(idem_pdgetrf(grid, n, n, AT(lu), ipiv, &info, &options), IDEM_BAD_ARGUMENT, "arithmetic ordered");
	lu.desc[2] = lu.desc[3] = lu.desc[8] = 1 << 22;
	FAILS(idem_pdsolve(grid, 1 << 21, 1, AT(lu), AT(lu), NULL, NULL), IDEM_NO_MEMORY, "memory");
}

static void test_reductions(idem_grid *grid) {
	const double terms[] = {0x1p53, 1, -0x1p53, 1}, one = 1, sides[] = {3, 4, 12, 84};
	const int ranks = nprow * npcol, rank = myrow * npcol + mycol, mine = (4 - rank + ranks - 1) / ranks;
	double result;
	OK(idem_allreduce_dsum(grid, mine, terms + rank, ranks, &result, NULL));
	CHECK(result == 2);
	OK(idem_allreduce_ddot(grid, mine, terms + rank, ranks, &one, 0, &result, NULL));
	CHECK(result == 2);
	OK(idem_allreduce_dnrm2(grid, mine, sides + rank, ranks, &result, NULL));
	CHECK(result == 85);
	idem_accumulator sum = IDEM_ACCUMULATOR_INIT;
	OK(idem_accumulator_add_sum(&sum, mine, terms + rank, ranks));
	OK(idem_allreduce_accumulator(grid, &sum));
	OK(idem_accumulator_round(&sum, &result));
	CHECK(result == 2);
}

static void test_grid(int order, int rows, int cols) {
	idem_grid *grid;
	Cblacs_get(0, 0, &context);
	Cblacs_gridinit(&context, order == COL ? "Col" : "Row", rows, cols);
	OK(idem_grid_create(MPI_COMM_WORLD, order, rows, cols, &grid));
	CHECK((grid == NULL) == (context < 0));
	if (!grid) return;
	int place[4];
	Cblacs_gridinfo(context, &nprow, &npcol, &myrow, &mycol);
	OK(idem_grid_info(grid, place, place + 1, place + 2, place + 3));
	CHECK(place[0] == nprow && place[1] == npcol && place[2] == myrow && place[3] == mycol);
	for (int arithmetic = IDEM_EXACT; arithmetic <= IDEM_ORDERED; arithmetic++) {
		idem_options options = in_arithmetic(arithmetic);
		test_gemm(grid, &options);
		test_solves(grid, &options);
		test_cholesky(grid, &options, IDEM_LOWER);
		test_cholesky(grid, &options, IDEM_UPPER);
		test_complex(grid, &options);
	}
	test_failures(grid);
	test_reductions(grid);
	OK(idem_grid_free(grid));
	FAILS(idem_grid_info(grid, place, NULL, NULL, NULL), IDEM_BAD_ARGUMENT, "freed");
	Cblacs_gridexit(context);
}

int main(void) {
	idem_grid *grid;
	FAILS(idem_grid_create_f(0, COL, 1, 1, &grid), IDEM_BAD_ARGUMENT, "before MPI_Init");
	MPI_Init(NULL, NULL);
	FAILS(idem_grid_create(MPI_COMM_NULL, COL, 1, 1, &grid), IDEM_BAD_ARGUMENT, "no communicator");
	FAILS(idem_grid_create(MPI_COMM_WORLD, COL, 2, 3, &grid), IDEM_BAD_ARGUMENT, "does not fit 4 ranks");
	FAILS(idem_grid_create(MPI_COMM_WORLD, 'R', 2, 2, &grid), IDEM_BAD_ARGUMENT, "order is 82");
	test_grid(IDEM_ROW_MAJOR, 1, 1);
	test_grid(IDEM_ROW_MAJOR, 2, 2);
	test_grid(IDEM_COL_MAJOR, 2, 2);
	test_grid(IDEM_COL_MAJOR, 3, 1);
	test_grid(IDEM_ROW_MAJOR, 1, 4);
	MPI_Finalize();
}
