// idem's kernels for CUDA. docs/arithmetic.md and docs/ozaki.md prove the steps, which are those of the CPU.
// They must be compiled with no contraction. Every block has 256 threads, and every argument 8 bytes.
//
// A line is a row of A or a column of B. Its entries are contiguous.

typedef long long Int;
typedef unsigned long long Bits;

#define KERNEL extern "C" __global__ void __launch_bounds__(256)
#define INLINE static __device__ __forceinline__

// A block is a square of threads, or a group of threads for each of as many lines.
constexpr int SIDE = 16;

INLINE Int flatIndex() { return Int(blockIdx.x) * SIDE * SIDE + threadIdx.x; }
INLINE int across() { return threadIdx.x % SIDE; }
INLINE int down() { return threadIdx.x / SIDE; }

INLINE bool isFinite(double x) { return fabs(x) <= 0x1.fffffffffffffp1023; }
INLINE double canonical(double x) { return x != x ? __longlong_as_double(0x7FF8000000000000) : x; }

// leftOpen marks an entry that the CPU must finish.
INLINE double leftOpen() { return __longlong_as_double(-1); }

// powerOfTwo takes exponents from -1074 to 1023.
INLINE double powerOfTwo(int e) { return __longlong_as_double(e >= -1022 ? Int(e + 1023) << 52 : Int(1) << (e + 1074)); }

// overGroup folds the values of a line's threads. All threads of the block must call it.
template <class Fold> INLINE double overGroup(double x, Fold fold) {
	__shared__ double values[SIDE][SIDE];
	__syncthreads();
	values[down()][across()] = x;
	__syncthreads();
	x = values[down()][0];
	for (int other = 1; other < SIDE; other++) x = fold(x, values[down()][other]);
	return x;
}

INLINE double groupSum(double x) { return overGroup(x, [](double a, double b) { return a + b; }); }
INLINE double groupMax(double x) { return overGroup(x, [](double a, double b) { return fmax(a, b); }); }

// ---- Triples, as in package kernel ----

struct Triple { double hi, lo, bound; };

constexpr double ADDITION_SLACK = 0x1p-51, UNDERFLOW_SLACK = 0x1p-1000;

INLINE void merge(Triple &t, Triple other) {
	double hi = t.hi + other.hi, part = hi - other.hi;
	double small = ((t.hi - part) + (other.hi - (hi - part))) + other.lo;
	t.hi = hi;
	t.lo += small;
	t.bound = (t.bound + other.bound) + ADDITION_SLACK * (fabs(small) + fabs(t.lo));
}

INLINE double underflowCover(double x, double y) { return x == 0 || y == 0 ? 0 : UNDERFLOW_SLACK; }

INLINE Triple product(double x, double y, double cover) {
	double rounded = x * y;
	return {rounded, fma(x, y, -rounded), cover};
}

// A whole factor loses nothing to underflow.
INLINE Triple scaled(double factor, double x) { return product(factor, x, underflowCover(factor - trunc(factor), x)); }

// certify finds RN(alpha·t + beta·c), and reports whether the whole interval rounds to it.
INLINE bool certify(Triple t, double alpha, double beta, double c, double &result) {
	Triple total = {0, 0, fabs(alpha) * t.bound + underflowCover(alpha - trunc(alpha), t.bound)};
	merge(total, scaled(alpha, t.hi));
	merge(total, scaled(alpha, t.lo));
	merge(total, scaled(beta, c));
	double width = total.bound + ADDITION_SLACK * fabs(total.lo);
	result = total.hi + (total.lo + width);
	return result - (total.hi + (total.lo - width)) == 0;
}

INLINE void finishOrOpen(Triple t, double alpha, double beta, double &c) {
	double result;
	c = certify(t, alpha, beta, beta == 0 ? 0 : c, result) ? result : leftOpen();
}

// ---- Products in tiles ----

// A Tile is the ROWS×COLS entries of one thread, which lie SIDE apart.
template <int ROWS, int COLS> struct Tile {
	Int m, n;

	__device__ Int top() const { return Int(blockIdx.y) * SIDE * ROWS; }
	__device__ Int left() const { return Int(blockIdx.x) * SIDE * COLS; }

	// each visits the entries within the result, by their places in the tile and in the result.
	template <class Visit> __device__ __forceinline__ void each(Visit visit) const {
#pragma unroll
		for (int r = 0; r < ROWS; r++) {
#pragma unroll
			for (int c = 0; c < COLS; c++) {
				Int i = top() + down() + SIDE * r, j = left() + across() + SIDE * c;
				if (i < m && j < n) visit(r, c, i, j);
			}
		}
	}

	// sweep calls step with each entry's terms, in order, the first factor times scale. It adds no term to pad a sum.
	template <class Step>
	__device__ __forceinline__ void sweep(const double *a, const double *b, Int pitch, Int k, double scale, Step step) const {
		__shared__ double as[SIDE][SIDE * ROWS + 1], bs[SIDE][SIDE * COLS + 1];
		double nextA[ROWS], nextB[COLS];
		auto fetch = [&](Int from) {
			Int p = from + across();
#pragma unroll
			for (int r = 0; r < ROWS; r++) {
				Int i = top() + down() + SIDE * r;
				nextA[r] = i < m && p < k ? a[i * pitch + p] : 0;
			}
#pragma unroll
			for (int c = 0; c < COLS; c++) {
				Int j = left() + down() + SIDE * c;
				nextB[c] = j < n && p < k ? b[j * pitch + p] : 0;
			}
		};
		fetch(0);
		for (Int from = 0; from < k; from += SIDE) {
			__syncthreads();
#pragma unroll
			for (int r = 0; r < ROWS; r++) as[across()][down() + SIDE * r] = scale * nextA[r];
#pragma unroll
			for (int c = 0; c < COLS; c++) bs[across()][down() + SIDE * c] = nextB[c];
			__syncthreads();
			fetch(from + SIDE);
			int terms = k - from < SIDE ? int(k - from) : SIDE;
			for (int p = 0; p < terms; p++) {
#pragma unroll
				for (int r = 0; r < ROWS; r++) {
#pragma unroll
					for (int c = 0; c < COLS; c++) step(r, c, as[p][down() + SIDE * r], bs[p][across() + SIDE * c]);
				}
			}
		}
	}
};

// chains is the ordered product. A block takes 128×128 entries.
KERNEL chains(const double *a, const double *b, double *c, Int m, Int n, Int k, double alpha, double beta) {
	Tile<8, 8> tile = {m, n};
	double t[8][8] = {};
	if (beta != 0) tile.each([&](int r, int s, Int i, Int j) { t[r][s] = beta * c[i * n + j]; });
	tile.sweep(a, b, k, k, alpha, [&](int r, int s, double x, double y) { t[r][s] = fma(x, y, t[r][s]); });
	tile.each([&](int r, int s, Int i, Int j) { c[i * n + j] = canonical(t[r][s]); });
}

// norms bounds the 2-norm of the first k entries of each line. A block takes 16 lines.
KERNEL norms(const double *lines, double *bounds, Int count, Int pitch, Int k) {
	Int line = Int(blockIdx.x) * SIDE + down();
	double squares = 0, largest = 0;
	for (Int p = across(); line < count && p < k; p += SIDE) {
		double x = lines[line * pitch + p];
		squares += x * x;
		largest = fmax(largest, fabs(x));
	}
	squares = groupSum(squares);
	largest = groupMax(largest);
	if (line < count && across() == 0) bounds[line] = largest == 0 ? squares : sqrt(squares) * (1 + 0x1p-38) + 0x1p-480;
}

// certified adds at most 1024 terms to each triple. Row i has its Hi, Lo and Bound in rows 3i to 3i+2 of words.
// A block takes 128×64 entries.
KERNEL certified(const double *a, const double *b, double *words, const double *rowNorms, const double *colNorms,
		Int m, Int n, Int pitch, Int k, double errorRate, Int first) {
	Tile<8, 4> tile = {m, n};
	double sum[8][4] = {}, lo[8][4] = {};
	auto offset = [&](Int i, Int j) { return (3 * rowNorms[i]) * colNorms[j]; };
	tile.each([&](int r, int s, Int i, Int j) { sum[r][s] = offset(i, j); });
	tile.sweep(a, b, pitch, k, 1, [&](int r, int s, double x, double y) {
		double next = fma(x, y, sum[r][s]);
		lo[r][s] += fma(x, y, sum[r][s] - next);
		sum[r][s] = next;
	});
	tile.each([&](int r, int s, Int i, Int j) {
		double *word = words + 3 * i * n + j;
		Triple t = first ? Triple{0, 0, 0} : Triple{word[0], word[n], word[2 * n]};
		merge(t, {sum[r][s] - offset(i, j), lo[r][s], errorRate * offset(i, j)});
		word[0] = t.hi, word[n] = t.lo, word[2 * n] = t.bound;
	});
}

KERNEL finishWords(const double *words, double *c, Int m, Int n, double alpha, double beta) {
	Int at = flatIndex();
	if (at >= m * n) return;
	const double *word = words + 3 * (at / n) * n + at % n;
	finishOrOpen({word[0], word[n], word[2 * n]}, alpha, beta, c[at]);
}

// members multiplies small row-major matrices, with a thread for each entry.
KERNEL members(const double *a, const double *b, double *c, Int count, Int m, Int n, Int k, double alpha, double beta, Int exact) {
	Int at = flatIndex(), member = at / (m * n);
	if (member >= count) return;
	const double *row = a + at / n * k, *column = b + member * k * n + at % n;
	if (exact) {
		Triple t = {0, 0, 0};
		for (Int p = 0; p < k; p++) merge(t, product(row[p], column[p * n], underflowCover(row[p], column[p * n])));
		finishOrOpen(t, alpha, beta, c[at]);
		return;
	}
	double t = beta == 0 ? 0 : beta * c[at];
	for (Int p = 0; p < k; p++) t = fma(alpha * row[p], column[p * n], t);
	c[at] = canonical(t);
}

// ---- Ozaki slices ----

constexpr int MAX_SLICES = 12, MIN_EXPONENT = -1074;

// Plan is linePlan in slices.go. Slice s is integers times 2^units[s].
struct Plan { int slices, unsliced, units[MAX_SLICES], nonzeros[MAX_SLICES]; };

// peel takes the nearest multiple of 2^unit off rest, and returns it in units.
INLINE double peel(double &rest, int unit) {
	double digit = rint(rest * powerOfTwo(-unit / 2) * powerOfTwo(unit / 2 - unit));
	rest = fma(-digit, powerOfTwo(unit), rest);
	return digit;
}

INLINE int ceilLog2(double x) {
	int exponent;
	return frexp(x, &exponent) == 0.5 ? exponent - 1 : exponent;
}

// planLines finds the units of each line's slices: all of them, or else so many as are kept. A block takes 16 lines.
KERNEL planLines(const double *lines, Plan *plans, Int count, Int k, Int digitBits, Int kept) {
	Int line = Int(blockIdx.x) * SIDE + down();
	Plan plan = {};
	bool done = line >= count;
	int most = kept > 0 ? int(kept) : MAX_SLICES;
	for (int pass = 0; pass <= most; pass++) {
		double largest = 0, nonzeros = 0;
		for (Int p = across(); !done && p < k; p += SIDE) {
			double rest = lines[line * k + p], digit = 0;
			for (int s = 0; s < pass; s++) digit = peel(rest, plan.units[s]);
			largest = fmax(largest, rest != rest ? __longlong_as_double(0x7FF0000000000000) : fabs(rest));
			nonzeros += digit != 0;
		}
		largest = groupMax(largest);
		nonzeros = groupSum(nonzeros);
		if (done) continue;
		if (pass > 0) plan.nonzeros[pass - 1] = int(nonzeros);
		plan.unsliced = !isFinite(largest) || (pass == most && kept == 0 && largest > 0);
		done = plan.unsliced || largest == 0 || pass == most;
		if (!done) {
			int unit = ceilLog2(largest) - int(digitBits);
			plan.units[plan.slices++] = unit > MIN_EXPONENT ? unit : MIN_EXPONENT;
		}
	}
	if (plan.unsliced) plan = {0, 1};
	if (line < count && across() == 0) plans[line] = plan;
}

// cut stacks slice 0 of all lines, then slice 1, and so on. A slice that a line lacks is zeros.
KERNEL cut(const double *lines, const Plan *plans, double *digits, Int count, Int k, Int pitch, Int slices) {
	Int at = flatIndex(), line = at / k;
	if (line >= count) return;
	double rest = lines[at];
	for (int s = 0; s < slices; s++) digits[(s * count + line) * pitch + at % k] = s < plans[line].slices ? peel(rest, plans[line].units[s]) : 0;
}

// compress stores a slice as CRS or, if width is not 0, as column-major ELL.
KERNEL compress(const double *digits, const int *starts, int *columns, double *values, Int m, Int k, Int pitch, Int width) {
	Int i = flatIndex();
	if (i >= m) return;
	Int at = width > 0 ? i : starts[i], step = width > 0 ? m : 1;
	for (Int p = 0; p < k; p++) {
		if (digits[i * pitch + p] != 0) columns[at] = int(p), values[at] = digits[i * pitch + p], at += step;
	}
	for (; at < m * width; at += step) columns[at] = 0, values[at] = 0;
}

// ellProducts multiplies a slice in ELL by each of n vectors.
KERNEL ellProducts(const int *columns, const double *values, const double *vectors, double *products,
		Int m, Int n, Int width, Int vectorPitch, Int productPitch) {
	Int i = flatIndex() % m, j = flatIndex() / m;
	if (j >= n) return;
	double sum = 0;
	for (Int at = i; at < m * width; at += m) sum = fma(values[at], vectors[j * vectorPitch + columns[at]], sum);
	products[j * productPitch + i] = sum;
}

// A LongSum is a fixed-point number that holds any sum of products of three floats, in digits of 32 bits.
struct LongSum {
	static constexpr int DIGITS = 204, POINT = -3 * MIN_EXPONENT;
	Int digits[DIGITS];

	// add takes x·y·2^exponent, for finite x and y. The exponent is 0, or x is a whole number up to 2^53.
	__device__ void add(double x, double y, int exponent) {
		Bits xPart = exponent != 0 ? Bits(fabs(x)) : significand(x, exponent), yPart = significand(y, exponent);
		Bits halves[2] = {xPart * yPart, __umul64hi(xPart, yPart)};
		Int sign = (x < 0) != (y < 0) ? -1 : 1;
		int place = POINT + exponent;
		for (int piece = 0; piece < 4; piece++) {
			Bits shifted = (halves[piece / 2] >> 32 * (piece % 2) & 0xFFFFFFFF) << place % 32;
			digits[place / 32 + piece] += sign * Int(shifted & 0xFFFFFFFF);
			digits[place / 32 + piece + 1] += sign * Int(shifted >> 32);
		}
	}

	// significand adds the exponent of its last place to exponent.
	static __device__ Bits significand(double x, int &exponent) {
		Bits bits = __double_as_longlong(fabs(x));
		int biased = int(bits >> 52);
		exponent += MIN_EXPONENT + (biased > 0 ? biased - 1 : 0);
		return (bits & ((Bits(1) << 52) - 1)) | Bits(biased > 0) << 52;
	}

	// carry leaves factor times the sum in two's complement, and returns -1 if that is negative.
	__device__ Int carry(Int factor) {
		Int rest = 0;
		for (Int &digit : digits) rest += factor * digit, digit = rest & 0xFFFFFFFF, rest >>= 32;
		return rest;
	}

	__device__ int bit(int place) const { return digits[place / 32] >> place % 32 & 1; }

	// round returns RN of the sum, which it uses up, and sets its sign to -1, 0 or 1.
	__device__ double round(double &sign) {
		sign = 1;
		if (carry(1) < 0) sign = -1, carry(-1);
		int top = DIGITS - 1;
		while (top >= 0 && digits[top] == 0) top--;
		if (top < 0) return sign = 0;
		for (top = 32 * top + 31; !bit(top);) top--;
		int last = top - 52 > POINT + MIN_EXPONENT ? top - 52 : POINT + MIN_EXPONENT, half = last - 1;
		Int whole = 0, below = digits[half / 32] & ((Int(1) << half % 32) - 1);
		for (int place = top; place >= last; place--) whole = 2 * whole + bit(place);
		for (int digit = 0; digit < half / 32; digit++) below |= digits[digit];
		whole += bit(half) && (below != 0 || whole % 2 == 1);
		return sign * ldexp(double(whole), last - POINT);
	}
};

// Terms are the products of slices of one entry. That of slices s and t is products[(s·slices + t)·step].
struct Terms {
	const Plan &row, &column;
	const double *products;
	Int slices, step, kept;

	template <class Visit> __device__ __forceinline__ void each(Visit visit) const {
		for (int s = 0; s < row.slices; s++) {
			for (int t = 0; t < column.slices && (kept == 0 || s + t < kept); t++) visit(products[(s * slices + t) * step], row.units[s], column.units[t]);
		}
	}
};

// finishExactly returns RN(alpha·sum + beta·c) for any scalars.
static __device__ __noinline__ double finishExactly(Terms terms, double alpha, double beta, double c) {
	LongSum sum = {};
	bool finiteAddend = isFinite(beta) && isFinite(c);
	terms.each([&](double digits, int rowUnit, int colUnit) { sum.add(digits, isFinite(alpha) ? alpha : 1, rowUnit + colUnit); });
	if (isFinite(alpha) && finiteAddend) sum.add(beta, c, 0);
	double sign, rounded = sum.round(sign);
	if (isFinite(alpha) && finiteAddend) return rounded;
	return canonical((isFinite(alpha) ? 0 : alpha * sign) + (finiteAddend ? 0 : beta * c));
}

// finishSlices sums the products of slices, which are column-major, into n columns of c.
KERNEL finishSlices(const double *products, const Plan *rows, const Plan *columns, double *c,
		Int m, Int n, Int productPitch, Int cPitch, Int columnSlices, Int kept, double alpha, double beta) {
	Int i = flatIndex() % m, j = flatIndex() / m;
	if (j >= n) return;
	double &entry = c[i * cPitch + j], old = beta == 0 ? 0 : entry;
	if (rows[i].unsliced || columns[j].unsliced) {
		entry = leftOpen();
		return;
	}
	Terms terms = {rows[i], columns[j], products + j * productPitch + i, columnSlices, n * productPitch, kept};
	Triple t = {0, 0, 0};
	terms.each([&](double digits, int rowUnit, int colUnit) {
		merge(t, {digits * powerOfTwo(rowUnit) * powerOfTwo(colUnit), 0, rowUnit + colUnit < MIN_EXPONENT ? UNDERFLOW_SLACK : 0});
	});
	if (!certify(t, alpha, beta, old, entry)) entry = finishExactly(terms, alpha, beta, old);
}
