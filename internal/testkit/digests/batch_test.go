package digests

import (
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/data/matfile"
)

func (cases table) addBatches() {
	addBatches[float32](cases)
	addBatches[float64](cases)
	addBatches[complex64](cases)
	addBatches[complex128](cases)
}

// addBatches has sizes for the small paths, and members that fill vectors across a batch with some left over.
func addBatches[T view.Number](cases table) {
	const members, largest = 19, 17
	var pool []T
	for routine := batch.Gemm; routine <= batch.Posv; routine++ {
		cases["batch/"+routine.String()+"/"+matfile.TypeOf[T]().String()] = func(r results) {
			if pool == nil {
				pool = draw[T](r, (members+1)*largest*largest, 1)
			}
			for _, arithmetic := range arithmetics {
				for variant, n := range []int{3, 4, 8, largest} {
					operand := func(place int) []T { return slices.Clone(pool[place*7:][:members*n*n]) }
					a, b, c := operand(0), operand(1), operand(2)
					g := batch.Group[T]{
						Count: members, M: n, N: n, K: n, Alpha: pool[0], Beta: pool[1], Pivots: make([]int, members*n), ColumnMajor: variant >= 2,
						Side: []gonum.Side{gonum.Left, gonum.Right}[variant%2], Uplo: []gonum.Uplo{gonum.Lower, gonum.Upper}[variant%2],
						A: batch.Strided(a, n, n*n), B: batch.Strided(b, n, n*n), C: batch.Strided(c, n, n*n),
					}
					if routine == batch.Herk || routine == batch.Her2k {
						g.Alpha, g.Beta = 0.3, -1.7
					}
					if routine >= batch.Potrf {
						makeDefinite(a, n)
					}
					for k := range g.Pivots {
						g.Pivots[k] = k % n
					}
					r.must(typed.For[T]().Batch(new(r.options(arithmetic)), routine, []batch.Group[T]{g}, nil, nil))
					note(r, slices.Concat(a, b, c)...)
					r.noteIndices(g.Pivots...)
				}
			}
		}
	}
}
