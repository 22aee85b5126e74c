package job

import (
	"fmt"

	"github.com/idem/idem/internal/base/safefile"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/data/checkpoint"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/lu"
)

// LU is the job P·A = L·U. An empty Output or Pivots means no such file.
type LU struct{ A, Output, Pivots string }

// Run returns the record, whose status is the same on every rank.
func (f LU) Run(r *Rank) *record.Record {
	l := r.startLog("lu")
	in := r.openToFactor(f.A)
	defer in.Close()
	r.requireGPUTakes(in.Shape.Type)
	r.probe(f.Output, in.Shape)
	r.probe(f.Pivots, matfile.Shape{Rows: min(in.Shape.Rows, in.Shape.Cols), Cols: 1})
	agree.On(r.all(), f.checkDistinct())
	r.reserveBytes(fmt.Sprintf("factoring a %v matrix", in.Shape), luFootprint(r, in.Shape).RankBytes)
	return byType(in.Shape.Type, luIn[float64], luIn[float32], luIn[complex128], luIn[complex64])(f, l, in)
}

// openToFactor opens a matrix that keeps its own type.
func (r *Rank) openToFactor(name string) *distio.Input {
	in := r.io.OpenAny(name)
	in.RequireMatrix(in.Shape.Type)
	return in
}

func luIn[T view.Number](f LU, l log, in *distio.Input) *record.Record {
	a := load[T](l, "A", in)
	var pivots []int
	var zeroPivot int
	short, long := float64(min(a.Rows.Len, a.Cols.Len)), float64(max(a.Rows.Len, a.Cols.Len))
	computeIn(l, short*short*(long/2-short/6), func(e engine.Engine[T]) {
		withCheckpoints(l, a, func(store *checkpoint.Store) { pivots, zeroPivot = checkpoint.FactorLU(store, e, a) })
	})
	if short == long {
		l.noteDeterminant(lu.Determinant(a, pivots))
	}
	notFinite := certify.CheckFinite("LU", a)
	if notFinite != nil && l.rank.io.Warn != nil && l.rank.all().Rank() == 0 {
		l.rank.io.Warn(notFinite.Error() + ": A has one, or the factors overflow")
	}
	if zeroPivot >= 0 {
		l.Status, l.Message = record.Singular, (&linalg.ZeroPivotError{Column: zeroPivot}).Error()
	}
	return l.finish(matrixResult(l, "LU", f.Output, in.Shape, a), result{
		record.Matrix{Role: "P", Name: f.Pivots, Rows: len(pivots), Cols: 1, Digest: matfile.DigestIndices(pivots)},
		func(out *distio.Output) { out.WriteIndices(pivots) },
	})
}

// Footprint reads only the header of A.
func (f LU) Footprint(r *Rank) Footprint {
	in := r.openToFactor(f.A)
	in.Close()
	return luFootprint(r, in.Shape)
}

func luFootprint(r *Rank, a matfile.Shape) Footprint {
	if a.Type == matfile.Float64 {
		r.tuneBlock(a)
	}
	return r.footprint(0, a)
}

func (f LU) checkDistinct() error {
	if f.Output != "" && f.Pivots != "" && safefile.SameTarget(f.Output, f.Pivots) {
		return fmt.Errorf("the factors and the pivots cannot both go to %s", f.Output)
	}
	return nil
}
