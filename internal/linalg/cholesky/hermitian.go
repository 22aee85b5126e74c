package cholesky

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// ErrNotHermitian matches the errors of [CheckHermitian].
var ErrNotHermitian = errors.New("the matrix is not symmetric")

// notHermitian is the complex form of ErrNotHermitian.
type notHermitian struct{}

func (notHermitian) Error() string { return "the matrix is not Hermitian" }

func (notHermitian) Unwrap() error { return ErrNotHermitian }

// mismatch describes entry (i, j), counting from 1.
func mismatch[T view.Number](i, j int, entry, mirror T) error {
	switch {
	case !scalar.IsComplex[T]():
		return fmt.Errorf("%w: entry (%d, %d) is %v, but entry (%d, %d) is %v", ErrNotHermitian, i, j, entry, j, i, mirror)
	case i == j:
		return fmt.Errorf("%w: entry (%d, %d) is %v, which is not real", notHermitian{}, i, j, entry)
	}
	return fmt.Errorf("%w: entry (%d, %d) is %v, but entry (%d, %d) is %v, not its conjugate", notHermitian{}, i, j, entry, j, i, mirror)
}

// CheckHermitian implements algorithm. Two NaNs count as equal, and so do zeros of either sign.
func (algorithmOf[T]) CheckHermitian(e engine.Engine[T], a dist.Matrix[T]) error {
	const tileRows = 64
	n := a.Rows.Len
	firsts := slices.Repeat([]int{math.MaxInt}, e.Team().Size()) // by worker, as row·n + column
	tiles := make([]view.Buffer[T], e.Team().Size())
	for step, mirror := range dist.Mirrors(e, a, func(step dist.Span) dist.Span { return a.Rows.From(step.From) }) {
		column, top := a.Part(a.Rows.From(step.From), step), a.Rows.Local(step.From)
		e.Team().ForRanges(column.Rows, tileRows, func(worker, from, to int) {
			tile := tiles[worker].Matrix(to-from, step.Len())
			e.Serial(worker).Copy(tile, mirror.RowRange(from, to))
			for place := from; place < to; place++ {
				i := a.Rows.Global(top + place)
				j := firstMismatch(column.RowRange(place, place+1), tile.Row(place-from))
				if j >= 0 && step.From+j <= i {
					firsts[worker] = min(firsts[worker], i*n+step.From+j)
				}
			}
		})
	}
	first := collective.Min(a.Grid.All, slices.Min(firsts))
	if first == math.MaxInt {
		return nil
	}
	i, j := first/n, first%n
	entry, mirror := dist.Column(a, j)[i], dist.Column(a, i)[j]
	return mismatch(i+1, j+1, entry, mirror)
}

// firstMismatch returns the first column in which a row is not the conjugate of mirror, or −1.
func firstMismatch[T view.Number](row view.View[T], mirror []T) int {
	if !scalar.IsComplex[T]() && row.ContiguousRows() && bytes.Equal(collective.Bytes(row.Row(0)), collective.Bytes(mirror)) {
		return -1
	}
	at := row.Offset
	for j, y := range mirror {
		if x := row.Data[at]; x != scalar.Conj(y) && (x == x || y == y) {
			return j
		}
		at += row.ColStride
	}
	return -1
}
