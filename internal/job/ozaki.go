package job

import (
	"fmt"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine/ozaki"
)

func (s Settings) multipliesBySlices() bool { return s.Arithmetic == arith.Exact && s.Method.IsOzaki() }

// describeSlices records the features of a·b, and what the settings drop from it.
func (l log) describeSlices(a, b matrix) {
	accuracy, f := l.rank.Accuracy, dist.Features(l.rank.engine, a, b)
	l.Settings.Slices, l.Settings.MaxProductError = accuracy.SlicesFor(f.Size), record.Number(accuracy.Tolerance)
	l.Ozaki = &record.Ozaki{
		ErrorBound: record.Number(accuracy.Bound(f.Size)),
		Features: record.Features{
			Size: f.Size, Sparsity: record.Number(f.Sparsity), Largest: record.Number(f.Largest), Smallest: record.Number(f.Smallest),
			SparseSlices: f.SparseSlices, DenseSlices: f.DenseSlices, SlicesOfB: f.SlicesOfB,
		},
	}
}

// ChooseVariant returns what the method ozaki stands for in the product of two inputs, on a grid of one rank.
func ChooseVariant(r *Rank, a, b string) ozaki.Choice {
	inA := r.io.Open(a)
	defer inA.Close()
	inB := r.io.Open(b)
	defer inB.Close()
	GEMM{}.checkFactors(inA, inB)
	r.reserve(fmt.Sprintf("examining %v and %v", inA.Shape, inB.Shape), inA.Shape, inB.Shape)
	return r.engine.Slicer().Choose(inA.Load(r.Block, r.engine.Team()).Local, inB.Load(r.Block, r.engine.Team()).Local)
}
