// In a cluster of eigenvalues, ?stein's Gram-Schmidt can cancel so much of a vector that the error left in it, along the
// eigenvectors outside the cluster, stops it from converging. These call the reference routines, take that error out of
// each vector that they report, and accept it if it then passes a direct test. All else is left as the reference gave it.

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

// A vector's residual over ‖T‖₁, and its products with the others, may be so many times n·ε. Netlib's testers allow 20 or more.
enum { ALLOWED_UNITS = 10 };

// The eigenpairs of a tridiagonal T. A complex vector has two parts to an entry, and the second is zero.
struct pairs {
	const void *diagonal, *subdiagonal, *values;
	char *vectors;
	const int *block_of, *block_ends;
	int count, leading_dimension, parts;
	size_t part_size;
};

// A vector is zero but for its block of T, from row first up to end.
struct vector {
	const struct pairs *of;
	int column, first, end;
};

static bool is_single(const struct pairs *p) { return p->part_size == sizeof(float); }

static double at(const struct pairs *p, const void *array, int index) {
	return is_single(p) ? ((const float *)array)[index] : ((const double *)array)[index];
}

static struct vector vector_at(const struct pairs *p, int column) {
	int block = p->block_of[column];
	return (struct vector){p, column, block > 1 ? p->block_ends[block - 2] : 0, p->block_ends[block - 1]};
}

static char *address(struct vector z, int row) {
	return z.of->vectors + ((size_t)z.column * z.of->leading_dimension + row) * z.of->parts * z.of->part_size;
}

static double get(struct vector z, int row) { return at(z.of, address(z, row), 0); }

static void set(struct vector z, int row, double value) {
	if (is_single(z.of))
		*(float *)address(z, row) = value;
	else
		*(double *)address(z, row) = value;
}

static double dot(struct vector y, struct vector z) {
	double sum = 0;
	for (int i = z.first; i < z.end; i++) sum += get(y, i) * get(z, i);
	return sum;
}

// orthonormalize is one pass of modified Gram-Schmidt against all others of the block.
static void orthonormalize(struct vector z) {
	for (int column = 0; column < z.of->count; column++) {
		struct vector other = vector_at(z.of, column);
		if (column == z.column || other.first != z.first) continue;
		double along = dot(other, z);
		for (int i = z.first; i < z.end; i++) set(z, i, get(z, i) - along * get(other, i));
	}
	double length = sqrt(dot(z, z));
	for (int i = z.first; i < z.end; i++) set(z, i, get(z, i) / length);
}

// relative_residual is ‖T·z − λ·z‖₂ / ‖T‖₁ for the block, or NaN if that norm is 0 or overflows.
static double relative_residual(struct vector z) {
	const struct pairs *p = z.of;
	double norm = 0, squares = 0;
	for (int i = z.first; i < z.end; i++) {
		double sum = fabs(at(p, p->diagonal, i));
		if (i > z.first) sum += fabs(at(p, p->subdiagonal, i - 1));
		if (i + 1 < z.end) sum += fabs(at(p, p->subdiagonal, i));
		if (sum > norm) norm = sum;
	}
	if (isinf(norm)) return NAN;
	for (int i = z.first; i < z.end; i++) {
		double residual = (at(p, p->diagonal, i) - at(p, p->values, z.column)) / norm * get(z, i);
		if (i > z.first) residual += at(p, p->subdiagonal, i - 1) / norm * get(z, i - 1);
		if (i + 1 < z.end) residual += at(p, p->subdiagonal, i) / norm * get(z, i + 1);
		squares += residual * residual;
	}
	return sqrt(squares);
}

static bool has_converged(struct vector z) {
	double tolerance = ALLOWED_UNITS * (double)(z.end - z.first) * (is_single(z.of) ? FLT_EPSILON : DBL_EPSILON);
	for (int column = 0; column < z.of->count; column++) {
		struct vector other = vector_at(z.of, column);
		if (column == z.column || other.first != z.first) continue;
		if (!(fabs(dot(other, z)) <= tolerance)) return false;
	}
	return relative_residual(z) <= tolerance;
}

// mend leaves z as it was unless it succeeds. The workspace holds a copy.
static bool mend(struct vector z, void *workspace) {
	size_t size = address(z, z.end) - address(z, z.first);
	memcpy(workspace, address(z, z.first), size);
	orthonormalize(z);
	if (has_converged(z)) return true;
	memcpy(address(z, z.first), workspace, size);
	return false;
}

// mend_all leaves in the list the vectors that it cannot mend, and returns their number.
static int mend_all(const struct pairs *p, int *failed, int reported, void *workspace) {
	int kept = 0;
	for (int k = 0; k < reported; k++) {
		int number = failed[k];
		failed[k] = 0;
		if (!mend(vector_at(p, number - 1), workspace)) failed[kept++] = number;
	}
	return kept;
}

#define PARAMETERS int *n, void *d, void *e, int *m, void *w, int *iblock, int *isplit, void *z, int *ldz, void *work, int *iwork, int *ifail, int *info

#define STEIN(name, part, parts) \
	void pinned_reference_##name(PARAMETERS); \
	void pinned_##name(PARAMETERS) { \
		pinned_reference_##name(n, d, e, m, w, iblock, isplit, z, ldz, work, iwork, ifail, info); \
		if (*info <= 0) return; \
		*info = mend_all(&(struct pairs){d, e, w, z, iblock, isplit, *m, *ldz, parts, sizeof(part)}, ifail, *info, work); \
	}

STEIN(sstein_, float, 1)
STEIN(dstein_, double, 1)
STEIN(cstein_, float, 2)
STEIN(zstein_, double, 2)
