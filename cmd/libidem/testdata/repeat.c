// Repeats one distributed call on 2 ranks, as a program that steps in time does.
//
// usage: repeat pdgemm|pdsolve

#include <idem_mpi.h>
#include <unistd.h>

#include "check.h"

enum { N = 512, BLOCK = 128, SHARE = N * N / 2, STEPS = 8 };

int main(int argc, char **argv) {
	static double result[SHARE], first[SHARE];
	const int descriptor[9] = {1, 0, N, N, BLOCK, BLOCK, 0, 0, N};
	const idem_options options = in_arithmetic(IDEM_ORDERED);
	idem_grid *grid;
	int rank;
	CHECK(argc == 2);
	MPI_Init(NULL, NULL);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	OK(idem_grid_create(MPI_COMM_WORLD, IDEM_ROW_MAJOR, 1, 2, &grid));
	double *a = column_major(rank, N, N / 2);
	for (int step = 0; step < STEPS; step++) {
		for (int i = 0; i < SHARE; i++) result[i] = entry(9, i, rank);
		if (strcmp(argv[1], "pdgemm") == 0)
			OK(idem_pdgemm(grid, IDEM_TRANS, IDEM_NO_TRANS, N, N, N, 1, a, 1, 1, descriptor, a, 1, 1, descriptor, 0, result, 1, 1, descriptor, &options));
		else
			OK(idem_pdsolve(grid, N, 2, a, 1, 1, descriptor, result, 1, 1, descriptor, NULL, &options));
		if (step == 0) memcpy(first, result, sizeof first);
		CHECK(SAME(first, result));
		usleep(20000);
	}
	OK(idem_grid_free(grid));
	return MPI_Finalize();
}
