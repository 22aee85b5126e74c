package job

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/solve"
)

// A member of a batch is solved by gesv, which can be wrong with no sign of it. So a few random right-hand sides
// go along, as the probes of package certify do, and all residuals are taken in float64 with a bound on their rounding.
// That clears most members. The others get the full bound on their error.

const (
	// wrongError is the relative error from which x has no digit right.
	wrongError = 0.1
	// tameScale bounds the sizes at which the screen's figures neither overflow nor underflow.
	tameScale = 0x1p300
)

// probesFor returns a number of probes and their threshold. A singular member passes them with a chance below 2^-35.
func probesFor[T view.Number]() (count int, threshold float64) {
	if scalar.IsSingle[T]() {
		return 8, 0x1p-5
	}
	return 4, 0x1p-16
}

// halfTheDigits is the square root of T's unit roundoff, or a little less.
func halfTheDigits[T view.Number]() float64 {
	if scalar.IsSingle[T]() {
		return 0x1p-12
	}
	return 0x1p-27
}

// A screen holds, for some members, their right-hand sides with the probes beside them.
type screen[T view.Number, D certify.Double] struct {
	sides                   stack[T] // and then the solutions
	wideA, wideX, residuals stack[D]
	scales                  stack[float64] // what the rows, and the columns, are divided by
	pivots, info            []int
}

// workspace bounds that of one member, in entries of T.
func (m *members[T, D]) workspace() int {
	probes, _ := probesFor[T]()
	return 3*m.a.stride + 6*m.a.rows*(m.x.cols+probes+1)
}

func (s *stack[T]) resize(members, rows, cols int) {
	*s = stack[T]{resized(s.data, members*rows*cols), rows, cols, rows * cols}
}

func (m *members[T, D]) solveAndCheck() {
	probes, _ := probesFor[T]()
	count, n, width := len(m.verdicts), m.a.rows, m.x.cols+probes
	m.sides.resize(count, n, width)
	m.wideA.resize(count, n, n)
	m.wideX.resize(count, n, width)
	m.residuals.resize(count, n, width)
	m.scales.resize(count, 2, n)
	m.pivots, m.info = resized(m.pivots, count*n), resized(m.info, count)

	m.each(func(_ *engine.Float64, k int) { m.prepare(k) })
	runGroup(m.run, m.run.rank.Arithmetic, batch.Gesv,
		batch.Group[T]{Count: count, N: n, K: width, A: m.a.from(m.first), B: m.sides.from(0), Pivots: m.pivots}, m.info)
	m.each(func(_ *engine.Float64, k int) { convert(m.wideX.member(k), m.sides.member(k)) })
	runGroup(m.run, arith.Ordered, batch.Gemm,
		batch.Group[D]{Count: count, M: n, N: width, K: n, Alpha: -1, A: m.wideA.from(0), B: m.wideX.from(0), Beta: 1, C: m.residuals.from(0)}, nil)
	m.each(func(e *engine.Float64, k int) {
		m.verdicts[k] = m.verdictOn(e, k)
		for i := range n {
			copy(m.x.member(m.first + k)[i*m.x.cols:][:m.x.cols], m.sides.member(k)[i*width:])
		}
	})
}

func sizeOf[T view.Number](x T) float64 {
	re, im := scalar.Parts(x)
	return max(math.Abs(re), math.Abs(im))
}

// powerBelow returns the largest power of two that does not exceed a normal x, and 0 for a smaller one.
func powerBelow(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 52 << 52) }

// prepare keeps a member's matrix and its scales, and draws its probes from its entries.
func (m *members[T, D]) prepare(k int) {
	n, a := m.a.rows, m.wideA.member(k)
	convert(a, m.a.member(m.first+k))
	rows, cols := m.scales.member(k)[:n], m.scales.member(k)[n:]
	clear(cols)
	var seed uint64
	for i := range rows {
		largest := 0.0
		for _, x := range a[i*n:][:n] {
			re, im := scalar.Parts(x)
			largest = max(largest, sizeOf(x))
			seed = bits.RotateLeft64(seed, 23)*0x9E3779B97F4A7C15 + math.Float64bits(re) + math.Float64bits(im)>>1
		}
		rows[i] = powerBelow(largest)
		shrink := 1 / rows[i]
		for j, x := range a[i*n:][:n] {
			cols[j] = max(cols[j], powerBelow(sizeOf(x)*shrink))
		}
	}
	random := rand.NewPCG(seed, 0)
	for i, scale := range rows {
		row := m.sides.member(k)[i*m.sides.cols:][:m.sides.cols]
		for j := copy(row, m.x.member(m.first + k)[i*m.x.cols:][:m.x.cols]); j < len(row); j++ {
			draw := random.Uint64()
			row[j] = scalar.From[T](float64(int32(draw))*0x1p-31*scale, float64(int32(draw>>32))*0x1p-31*scale)
		}
	}
	convert(m.residuals.member(k), m.sides.member(k))
}

// columnNorms are those of a solution x and its residual r, in the 2-norm of the scaled system.
type columnNorms struct {
	x, r    float64
	largest float64 // in x, unscaled
}

func squaresOf[T view.Number](x T, scale float64) float64 {
	re, im := scalar.Parts(x)
	re, im = re*scale, im*scale
	return float64(re*re) + float64(im*im)
}

func (m *members[T, D]) normsOf(k, j int) (norms columnNorms) {
	n, scales := m.a.rows, m.scales.member(k)
	for i := range n {
		x := m.wideX.member(k)[i*m.wideX.cols+j]
		norms.largest = max(norms.largest, sizeOf(x))
		norms.x += squaresOf(x, scales[n+i])
		norms.r += squaresOf(m.residuals.member(k)[i*m.wideX.cols+j], 1/scales[i])
	}
	norms.x, norms.r = math.Sqrt(norms.x), math.Sqrt(norms.r)
	// No scaled entry reaches 3, so ‖|Â|·|x̂|‖ < 3n·‖x̂‖, and ‖b̂‖ is at most that and the residual.
	norms.r += float64(16 * float64(n+2) * 0x1p-53 * (float64(3*float64(n)*norms.x) + norms.r))
	return norms
}

func (m *members[T, D]) verdictOn(e *engine.Float64, k int) memberVerdict {
	if m.info[k] != 0 {
		return singularMember
	}
	n, scales := m.a.rows, m.scales.member(k)
	_, threshold := probesFor[T]()
	// A probe in a row of tiny floats would have too few bits.
	cleared := slices.Min(scales) >= 1/tameScale && slices.Max(scales) <= tameScale && scalar.From[T](slices.Min(scales[:n])*0x1p-24, 0) != 0
	inverseNorm := 0.0
	for j := m.x.cols; j < m.sides.cols; j++ {
		probe := m.normsOf(k, j)
		cleared = cleared && probe.r <= threshold/2
		inverseNorm = max(inverseNorm, 2/threshold*probe.x)
	}
	tolerance, leastColumn := wrongError, slices.Min(scales[n:])
	if unit := halfTheDigits[T]() * halfTheDigits[T](); !(inverseNorm*threshold*float64(n)*unit < 1) {
		tolerance = halfTheDigits[T]() // The matrix is singular to working precision.
	}
	for j := range m.x.cols {
		side := m.normsOf(k, j)
		if !(side.r <= halfTheDigits[T]()*math.Sqrt(float64(n))*side.x) {
			tolerance = halfTheDigits[T]() // The factors are bad, whatever the matrix.
		}
		cleared = cleared && side.x >= 1/tameScale && inverseNorm*side.r/leastColumn <= wrongError/2*side.largest
	}
	if cleared && tolerance == wrongError {
		return trustedMember
	}
	x := view.RowMajor(m.wideX.member(k), n, m.x.cols, m.wideX.cols)
	if solve.ErrorBoundAlone(e, view.Dense(m.wideA.member(k), n, n), converted[D](m.x.member(m.first+k), n), x) < tolerance {
		return trustedMember
	}
	return untrustedMember
}
