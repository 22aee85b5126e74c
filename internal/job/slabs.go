package job

import (
	"fmt"
	"iter"
	"slices"

	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
)

// byType returns the one of its arguments that is for t.
func byType[F any](t matfile.Type, forFloat64, forFloat32, forComplex128, forComplex64 F) F {
	return map[matfile.Type]F{matfile.Float64: forFloat64, matfile.Float32: forFloat32, matfile.Complex128: forComplex128, matfile.Complex64: forComplex64}[t]
}

func requireStacksInPlace(inputs ...*distio.Input) {
	for _, in := range inputs {
		if in.Shape.Stack && !in.HasSlabs() {
			refuse(fmt.Errorf("%s: a stack is read in place, so it cannot be compressed or come through a pipe", in.Name))
		}
	}
}

// windowEntries is the size of a window, unless one slab is larger.
const windowEntries = 1 << 20

// windows cuts the rank's share of an array's slabs into pieces to hold one at a time.
func (r *Rank) windows(shape matfile.Shape) iter.Seq[dist.Span] {
	slabs, size := shape.Slabs()
	share, each := r.io.Share(slabs), max(1, windowEntries/max(size, 1))
	return func(yield func(dist.Span) bool) {
		for from := share.From; size > 0 && from < share.To; from += each {
			if !yield(dist.Span{From: from, To: min(from+each, share.To)}) {
				return
			}
		}
	}
}

// reserveWindows is reserve for a job that holds some windows at once.
func (r *Rank) reserveWindows(what string, shape matfile.Shape, windows int) {
	slabs, size := shape.Slabs()
	entries := min(r.io.Share(slabs).Len()*size, max(size, windowEntries))
	r.reserveBytes(what, float64(entries)*float64(windows*shape.Type.Bytes()))
}

func resized[T any](values []T, length int) []T { return slices.Grow(values[:0], length)[:length] }
