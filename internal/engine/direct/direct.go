// Package direct computes products and triangular solves on the calling goroutine, in all four types and
// both arithmetics. Its kernels finish each entry in registers and store it once, and read operands
// where they lie unless a copy repays itself. That suits small matrices, short sums and thin
// sides, on which an engine's packing and workspace would cost more than the arithmetic.
//
// Any call gives the right bits. [kernel.Limits] says for which sizes this is the fastest way.
package direct

import (
	"sync"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// Options choose the arithmetic and the kernels.
type Options struct {
	Exact   bool
	Kernels *kernel.Set
}

// Limits returns those of the arithmetic.
func (o Options) Limits() *kernel.Limits {
	if o.Exact {
		return &o.Kernels.ExactLimits
	}
	return &o.Kernels.OrderedLimits
}

// SuitsProduct reports whether a product of some sizes is one for this package.
func SuitsProduct[T view.Number](o Options, rows, cols, terms int) bool {
	limits := o.Limits()
	switch side := limits.SmallSide; {
	case rows == 0 || cols == 0 || terms == 0:
		return false
	case min(rows, cols) > limits.ThinSide && terms <= limits.Terms:
		return true
	case min(rows, cols) > limits.ThinSide && min(rows, cols) <= 4*limits.ThinSide && terms <= min(2*limits.Terms, kernel.MaxLimit):
		return true // The packed kernels would copy the large operand for few uses.
	case min(rows, cols) <= limits.ThinSide && (!o.Exact || terms <= min(limits.Terms, 4*streams)):
		return true // Longer exact sums are cut into slices, to read the large operand in streams.
	default:
		// A long sum for one entry fills vectors better as a dot product.
		return terms <= min(8*side, kernel.MaxLimit) && rows*cols <= side*side*side/terms && rows*cols > terms/64
	}
}

// SuitsTriangle reports whether applying a triangle to so many columns is work for this package.
func SuitsTriangle[T view.Number](o Options, t *Triangle[T], cols int) bool {
	limits := o.Limits()
	return t.View.Rows <= limits.Triangle || (t.Inverse && cols <= limits.ThinSide && t.View.Rows <= min(8*limits.Triangle, kernel.MaxLimit))
}

// Counts tells how many exact entries the first tier left to each later one.
type Counts struct{ ThreeWord, Superaccumulator int }

// grid is a view as the kernels take it, with its distances in bytes and without its sizes.
type grid struct {
	first        unsafe.Pointer
	down, across int
}

func sizeOf[T view.Number]() int { return int(unsafe.Sizeof(T(0))) }

// gridOf checks that a view, which is not empty, lies within its storage.
func gridOf[T view.Number](v *view.View[T]) grid {
	down, across := (v.Rows-1)*v.RowStride, (v.Cols-1)*v.ColStride
	_, _ = v.Data[v.Offset+min(down, 0)+min(across, 0)], v.Data[v.Offset+max(down, 0)+max(across, 0)]
	return grid{unsafe.Pointer(&v.Data[v.Offset]), v.RowStride * sizeOf[T](), v.ColStride * sizeOf[T]()}
}

// viewOf is the inverse of gridOf.
func viewOf[T view.Number](g grid, rows, cols int) view.View[T] {
	down, across := g.down/sizeOf[T](), g.across/sizeOf[T]()
	before, after := min((rows-1)*down, 0)+min((cols-1)*across, 0), max((rows-1)*down, 0)+max((cols-1)*across, 0)
	data := unsafe.Slice((*T)(unsafe.Add(g.first, before*sizeOf[T]())), after-before+1)
	return view.View[T]{Data: data, Offset: -before, Rows: rows, Cols: cols, RowStride: down, ColStride: across}
}

// at returns the address of an entry, which must exist.
func (g grid) at(i, j int) unsafe.Pointer { return unsafe.Add(g.first, i*g.down+j*g.across) }

// from returns the block that starts with an entry, which must exist.
func (g grid) from(i, j int) grid { return grid{g.at(i, j), g.down, g.across} }

// workspace holds the copies of one call. All number types share it.
type workspace struct {
	a, b, c, corner                view.Buffer[float64]
	rowNormStorage, colNormStorage view.Buffer[float64]
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) release() { workspaces.Put(w) }

// Entries returns n numbers of unspecified value, in storage that all types share.
func Entries[T view.Number](storage *view.Buffer[float64], n int) []T {
	words := storage.Slice((n*sizeOf[T]() + 7) / 8)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), n)
}

// room returns a matrix of unspecified values, whose contiguous rows start stride entries apart.
func room[T view.Number](storage *view.Buffer[float64], rows, cols, stride int) view.View[T] {
	return view.RowMajor(Entries[T](storage, rows*stride), rows, cols, stride)
}

// alignedRoom is room for rows that start on cache lines, an odd number of them apart, unless they are shorter than one.
func alignedRoom[T view.Number](storage *view.Buffer[float64], rows, cols int) view.View[T] {
	perLine := 64 / sizeOf[T]()
	if cols <= perLine/2 {
		return room[T](storage, rows, cols, perLine/2)
	}
	return room[T](storage, rows, cols, ((cols+perLine-1)/perLine|1)*perLine)
}

func isSign[T view.Number](x T) bool { return x == 1 || x == -1 }

// partsOf returns the real numbers in so many entries.
func partsOf[T view.Number](entries int) int { return entries * scalar.Width[T]() }
