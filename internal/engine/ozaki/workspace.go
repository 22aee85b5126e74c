package ozaki

import (
	"sync"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/base/view"
)

const (
	// A stack holds stackHeight slices of lines, stretch entries of each at a time.
	stackHeight, stretch = 2048, 1024
	// gatheredLines is how many strided lines share a cache line.
	gatheredLines = 8
	// taskEntries is about the fewest entries worth a thread.
	taskEntries = 1 << 14
)

// Workspace bounds the float64s that Multiply holds for an m×k times a k×n matrix,
// apart from those of Plain and Exact.
func Workspace(m, k, n, threads int) float64 {
	const padding, planWords = 16, 4
	height := min(MaxSlices*float64(max(m, n)), stackHeight) + padding
	stacks := 4 * height * float64(min(k, stretch)+padding) // left, right, turned, and sparse with room to grow
	copies := threads * (gatheredLines + 1)
	if max(m, n) <= gatheredLines { // One task surveys each operand.
		copies = max(m, n) + 1
	}
	workers := 2 * (float64(copies)*float64(k+padding) + 5*float64(threads)*height) // A buffer may double.
	return height*height + stacks + planWords*(float64(m)+float64(n)) + workers
}

// workspace outlives a product, so that a series of them faults its pages in once.
type workspace struct {
	left, right, products matrix
	turned                matrix // right, transposed
	sparse                sparseSlice
	workers               []worker
}

type worker struct {
	lines, digits, values view.Buffer[float64]
	open                  []int
	sum, huge             accum.Accumulator
}

var workspaces sync.Pool

func takeWorkspace(workers int) *workspace {
	w, ok := workspaces.Get().(*workspace)
	if !ok {
		w = new(workspace)
	}
	w.workers = append(w.workers, make([]worker, max(0, workers-len(w.workers)))...)
	return w
}

func (w *workspace) release() { workspaces.Put(w) }

// fit makes room for the tiles of operands that have so many slices in all.
func (w *workspace) fit(leftSlices, rightSlices, k int, sparse bool) {
	rows, cols, depth := min(leftSlices, stackHeight), min(rightSlices, stackHeight), min(k, stretch)
	enlarge(&w.left, rows, depth)
	enlarge(&w.right, cols, depth)
	enlarge(&w.products, rows, cols)
	if sparse {
		enlarge(&w.turned, depth, cols)
	}
}

func enlarge(m *matrix, rows, cols int) {
	if m.Rows < rows || m.Cols < cols {
		*m = view.New[float64](max(m.Rows, rows), max(m.Cols, cols))
	}
}
