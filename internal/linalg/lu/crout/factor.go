package crout

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine/direct"
)

// factor is U, or the transpose of L, with zeros for a few entries before the diagonal.
type factor[T view.Number] struct {
	data         []T
	cols, stride int
	sums         direct.Multiplier[T]
	// norms has, for each part of a column, the sum of the magnitudes of U's parts, or the largest of L's.
	// The product of two bounds Σ|l·u|. They are nil where they would not repay themselves.
	norms []float64
}

func perLine[T view.Number]() int { return 64 / int(unsafe.Sizeof(T(0))) }

// strideFor starts rows an odd number of cache lines apart.
func strideFor[T view.Number](cols int) int { return ((cols-1)/perLine[T]() + 1 | 1) * perLine[T]() }

func (f *factor[T]) row(k int) []T { return f.data[k*f.stride:][:f.cols] }

// finishRow takes from row k, from a given column on, the earlier rows times column k of the other factor.
// Long sums start at a cache line, and so run over the zeros before the diagonal too.
func (f *factor[T]) finishRow(k, from int, other *factor[T]) {
	const fewestAligned = 16
	row, first := f.row(k), from
	if k >= fewestAligned {
		first = from &^ (perLine[T]() - 1)
		clear(row[first:from])
	}
	if from < f.cols {
		if width := scalar.Width[T](); f.norms != nil {
			f.sums.SetNorms(other.norms[width*k], f.norms[width*first:])
		}
		f.sums.Row(row[first:], other.data[k:], other.stride, f.data[first:], f.stride, k)
	}
	if len(f.data) > fewestAligned*f.stride {
		clear(row[k&^(perLine[T]()-1) : from])
	}
}

// raiseNorms takes in the entries of row k after the diagonal.
func (f *factor[T]) raiseNorms(k int, bySums bool) {
	if f.norms == nil {
		return
	}
	width := scalar.Width[T]()
	if norms, row := f.norms[width*(k+1):], f.row(k)[k+1:]; scalar.IsSingle[T]() {
		raise(norms, scalar.Reals[float32](row), width, bySums)
	} else {
		raise(norms, scalar.Reals[float64](row), width, bySums)
	}
}

// raise keeps each norm that is not 0 at direct.NormFloor or above.
func raise[R float32 | float64](norms []float64, parts []R, width int, bySums bool) {
	norms = norms[:len(parts)]
	for j, part := range parts {
		size := math.Abs(float64(part))
		if width == 2 {
			size += math.Abs(float64(parts[j^1]))
		}
		if size == 0 {
			continue
		}
		size += direct.NormFloor
		if bySums {
			norms[j] += size
		} else {
			norms[j] = math.Float64frombits(max(math.Float64bits(norms[j]), math.Float64bits(size)))
		}
	}
}

// swapColumns exchanges two columns in the first rows.
func (f *factor[T]) swapColumns(i, j, rows int) {
	for at := 0; at < rows*f.stride; at += f.stride {
		f.data[at+i], f.data[at+j] = f.data[at+j], f.data[at+i]
	}
	for part, width := 0, scalar.Width[T](); f.norms != nil && part < width; part++ {
		f.norms[width*i+part], f.norms[width*j+part] = f.norms[width*j+part], f.norms[width*i+part]
	}
}
