package job

import (
	"math"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
)

// singularCondition is the condition number at which a matrix is singular to working precision.
func singularCondition[T view.Number]() float64 {
	if scalar.IsSingle[T]() {
		return 0x1p24
	}
	return 0x1p53
}

// estimatorEntries bounds the workspace for each row of a member, pivots included, in entries.
const estimatorEntries = 16

// An estimator finds the members of a stack that are singular but have no zero pivot. It estimates κ₁ of
// each with its rows, then its columns, scaled by powers of two, by one step of Hager's method. That
// is rough, but close where one singular value is tiny. The estimates are the same on every CPU.
type estimator[T view.Number] struct {
	run        *batchRun
	a          stack[T]
	rows, cols []float64 // what the lines of each member are divided by
	norms      []float64
	probes     []T
}

func sizeOf[T view.Number](x T) float64 {
	re, im := scalar.Parts(x)
	return max(math.Abs(re), math.Abs(im))
}

// powerBelow returns the largest power of two that does not exceed a positive x.
func powerBelow(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent-1)
}

func (e *estimator[T]) eachMember(body func(k int, rows, cols []float64, probe []T)) {
	n := e.a.rows
	e.run.rank.engine.Team().ForRanges(len(e.norms), 1+(1<<14)/e.a.stride, func(_, from, to int) {
		for k := from; k < to; k++ {
			body(k, e.rows[k*n:][:n], e.cols[k*n:][:n], e.probes[k*n:][:n])
		}
	})
}

// measure takes the scales and the norms of some members, before they are factored.
func (e *estimator[T]) measure(first, count int) {
	n := e.a.rows
	e.rows, e.cols, e.probes, e.norms = resized(e.rows, count*n), resized(e.cols, count*n), resized(e.probes, count*n), resized(e.norms, count)
	e.eachMember(func(k int, rows, cols []float64, _ []T) {
		a := e.a.member(first + k)
		for i := range rows {
			largest := 0.0
			for _, x := range a[i*n:][:n] {
				largest = max(largest, sizeOf(x))
			}
			rows[i] = powerBelow(largest)
		}
		e.norms[k] = 0
		for j := range cols {
			var largest, sum float64
			for i, scale := range rows {
				size := sizeOf(a[i*n+j]) / scale
				largest, sum = max(largest, size), sum+size
			}
			cols[j] = powerBelow(largest)
			e.norms[k] = max(e.norms[k], sum/cols[j])
		}
	})
}

// conditions returns the estimates for the members last measured. It overwrites their factors.
func (e *estimator[T]) conditions(first int, pivots []int) []float64 {
	n := e.a.rows
	solve := func(trans cblas.Transpose) {
		runGroup(e.run, arith.Ordered, batch.Getrs, batch.Group[T]{
			Count: len(e.norms), TransA: trans, N: n, K: 1, A: e.a.from(first), B: batch.Strided(e.probes, 1, n), Pivots: pivots,
		}, nil)
	}
	e.eachMember(func(k int, rows, cols []float64, probe []T) {
		for i, pivot := range pivots[k*n:][:n] {
			rows[i], rows[pivot] = rows[pivot], rows[i]
			// Irregular entries are unlikely to be orthogonal to a null vector.
			probe[i] = scalar.From[T](float64((1-i%2*2)*(1<<16+(i+1)*40503%(1<<16)))/(1<<16), 0)
		}
		scaleFactors(e.a.member(first+k), rows, cols)
	})
	solve('N')
	e.eachMember(func(_ int, _, _ []float64, probe []T) {
		for i, x := range probe {
			if probe[i] = 1; x != 0 {
				re, im := scalar.Parts(x)
				probe[i] = scalar.From[T](re/sizeOf(x), im/sizeOf(x))
			}
		}
	})
	solve('C')
	e.eachMember(func(k int, _, _ []float64, probe []T) {
		largest := 0.0
		for _, x := range probe {
			largest = max(largest, sizeOf(x))
		}
		e.norms[k] *= largest
	})
	return e.norms
}

// scaleFactors turns L and U into those of the scaled matrix, on which no solve overflows needlessly.
func scaleFactors[T view.Number](factors []T, rows, cols []float64) {
	for i, scale := range rows {
		row := factors[i*len(cols):][:len(cols)]
		for j, x := range row {
			if re, im := scalar.Parts(x); j < i {
				row[j] = scalar.From[T](re*rows[j]/scale, im*rows[j]/scale)
			} else {
				row[j] = scalar.From[T](re/scale/cols[j], im/scale/cols[j])
			}
		}
	}
}
