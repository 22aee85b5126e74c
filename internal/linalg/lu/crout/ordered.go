package crout

import (
	"sync"
	"unsafe"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

type ordered[T kernel.Real] struct {
	workspace[T]
	kernels *kernel.Basics[T]
	negated [longest]T
}

// orderedPools is by the size of the element, in units of four bytes.
var orderedPools [3]sync.Pool

// Ordered overwrites a matrix that Fits with its ordered L and U. Step k swapped row k with
// row pivots[k]. It returns the first column whose pivot is zero, or −1.
func Ordered[T kernel.Real](k *kernel.Basics[T], a view.View[T], pivots []int) (zeroPivot int) {
	panelBytes := 256 // eight vectors, which hide the latency of their chains
	if max(a.Rows, a.Cols) < 96 {
		panelBytes /= 2 // or much of each would be padding
	}
	size := int(unsafe.Sizeof(T(0)))
	o, ok := orderedPools[size/4].Get().(*ordered[T])
	if !ok {
		o = new(ordered[T])
	}
	defer orderedPools[size/4].Put(o)
	o.kernels = k
	return o.eliminate(k, o, panelBytes/size, a, pivots)
}

func (o *ordered[T]) FinishColumn(line []T, from int, x []T, lT *factor[T]) {
	o.FinishRow(line, from, x, lT)
}

func (o *ordered[T]) FinishRow(line []T, from int, x []T, f *factor[T]) {
	negated := o.negated[:len(x)]
	for p, factor := range x {
		negated[p] = -factor
	}
	for left := f.leftOf(from); left < f.cols && len(x) > 0; left += f.width {
		o.kernels.ChainLine(line[left:][:f.width], negated, view.Dense(f.panel(left), len(x), f.width))
	}
	o.kernels.Canonicalize(line[from:f.cols])
}
