// Matrices of any type on BLACS grids, for programs that know nothing of idem, nor of MPI.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void Cblacs_pinfo(int *, int *), Cblacs_get(int, int, int *), Cblacs_gridmap(int *, int *, int, int, int);
void Cblacs_gridinfo(int, int *, int *, int *, int *), Cblacs_gridexit(int), Cblacs_exit(int);
void Cigsum2d(int, const char *, const char *, int, int, int *, int, int, int);

// Fortran takes addresses.
#define I(x) (&(int){x})

static int context, nprow, npcol, myrow, mycol;

// open_grid maps the ranks backwards, column by column. It is false on those that are left over.
static inline bool open_grid(int rows, int cols) {
	int map[16];
	for (int i = 0; i < rows * cols; i++) map[i] = rows * cols - 1 - i;
	Cblacs_get(0, 0, &context);
	Cblacs_gridmap(&context, map, rows, rows, cols);
	if (context >= 0) Cblacs_gridinfo(context, &nprow, &npcol, &myrow, &mycol);
	return context >= 0;
}

enum type { S, D, C, Z, TYPES };

static inline size_t size_of(enum type type) { return (size_t[]){4, 8, 8, 16}[type]; }

static inline void store(enum type type, void *to, double re, double im) {
	if (type == S || type == C) memcpy(to, (float[]){re, im}, size_of(type));
	else memcpy(to, (double[]){re, im}, size_of(type));
}

static inline uint64_t mix(uint64_t x) {
	for (int round = 0; round < 3; round++) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
	return x;
}

static inline double uniform(int seed, int i, int j) { return (int64_t)mix((uint64_t)seed << 40 | i << 20 | j) * 0x1p-63; }

// A layout's submatrices start after offset rows and columns. A first block of 0 asks for a short descriptor.
struct layout {
	int first, block, source, offset;
};

typedef struct {
	enum type type;
	struct layout layout;
	int rows, cols, start, stride, desc[11];
	char *local;
} matrix;

#define AT(a) (a).local, &(a).start, &(a).start, (a).desc

static inline int source_of(struct layout l, int ranks) { return l.source < 0 ? -1 : l.source % ranks; }

// place_of returns where a rank holds an index of the whole matrix, or -1.
static inline int place_of(struct layout l, int index, int ranks, int rank) {
	int place = 0, owner = source_of(l, ranks), left = l.first ? l.first : l.block;
	if (owner < 0) return index;
	for (int i = 0; i < index; i++) {
		place += owner == rank;
		if (--left == 0) owner = (owner + 1) % ranks, left = l.block;
	}
	return owner == rank ? place : -1;
}

static inline char *entry_of(const matrix *a, int i, int j) {
	int p = place_of(a->layout, a->layout.offset + i, nprow, myrow), q = place_of(a->layout, a->layout.offset + j, npcol, mycol);
	return p < 0 || q < 0 ? NULL : a->local + (p + (size_t)q * a->stride) * size_of(a->type);
}

// draw returns a random matrix, with a weight added to its diagonal.
static inline matrix draw(enum type type, struct layout l, int seed, int rows, int cols, double weight) {
	const int m = l.offset + rows, n = l.offset + cols, rsrc = source_of(l, nprow), csrc = source_of(l, npcol);
	matrix a = {type, l, rows, cols, l.offset + 1, m, {1, context, m, n, l.block, l.block, rsrc, csrc, m}, calloc(m * n, size_of(type))};
	if (l.first) memcpy(a.desc, (int[]){2, context, m, n, l.first, l.first, l.block, l.block, rsrc, csrc, m}, sizeof a.desc);
	for (int j = 0; j < cols; j++)
		for (int i = 0; i < rows; i++) {
			char *entry = entry_of(&a, i, j);
			if (entry) store(type, entry, uniform(seed, i, j) + (i == j) * weight, i == j ? 0 : uniform(seed + 100, i, j));
		}
	return a;
}

// digest hashes the values of a matrix, of which it takes the replica on the last row and column of the grid.
static inline uint64_t digest(const matrix *a) {
	uint64_t sum = 0, total = 0;
	for (int j = 0; j < a->cols && (a->layout.source >= 0 || (myrow == nprow - 1 && mycol == npcol - 1)); j++)
		for (int i = 0; i < a->rows; i++) {
			uint64_t words[2] = {0};
			const char *entry = entry_of(a, i, j);
			if (entry) memcpy(words, entry, size_of(a->type)), sum += mix(mix(mix(i << 16 | j) + words[0]) + words[1]);
		}
	int quarters[4];
	for (int k = 0; k < 4; k++) quarters[k] = sum >> 16 * k & 0xffff;
	Cigsum2d(context, "All", " ", 4, 1, quarters, 4, -1, -1);
	for (int k = 0; k < 4; k++) total += (uint64_t)quarters[k] << 16 * k;
	return total;
}
