package job

import (
	"fmt"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/data/checkpoint"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
	"github.com/idem/idem/internal/linalg/cholesky"
)

// Cholesky is the job A = L·Lᴴ. An empty Output means no file.
type Cholesky struct{ A, Output string }

// Run returns the record, whose status is the same on every rank.
func (f Cholesky) Run(r *Rank) *record.Record {
	l := r.startLog("cholesky")
	in := r.openToFactor(f.A)
	defer in.Close()
	r.requireGPUTakes(in.Shape.Type)
	if in.Shape.Rows != in.Shape.Cols {
		refuse(fmt.Errorf("%s is %v, but Cholesky's factorization needs a square matrix%s", f.A, in.Shape, whyNotSquare(in.Shape)))
	}
	r.probe(f.Output, in.Shape)
	if r.Block == 0 {
		r.Block = cholesky.DefaultBlock(in.Shape.Rows, max(r.Grid.Rows, r.Grid.Cols))
	}
	r.reserveBytes(fmt.Sprintf("factoring a %v matrix", in.Shape), r.footprint(0, in.Shape).RankBytes)
	return byType(in.Shape.Type, choleskyIn[float64], choleskyIn[float32], choleskyIn[complex128], choleskyIn[complex64])(f, l, in)
}

func choleskyIn[T view.Number](f Cholesky, l log, in *distio.Input) *record.Record {
	a := load[T](l, "A", in)
	var failed int
	n := float64(a.Rows.Len)
	computeIn(l, n*n*n/6, func(e engine.Engine[T]) {
		err := certify.CheckFinite("A", a)
		if err == nil {
			err = cholesky.CheckHermitian(e, a)
		}
		if err != nil {
			refuse(fmt.Errorf("%s: %w", f.A, err))
		}
		withCheckpoints(l, a, func(store *checkpoint.Store) { failed = checkpoint.FactorCholesky(store, e, a) })
	})
	if failed >= 0 {
		l.Status, l.Message = record.NotPositiveDefinite, (&cholesky.NotPositiveError{Column: failed}).Error()
		return l.finish()
	}
	l.noteDeterminant(cholesky.Determinant(a))
	cholesky.ClearUpper(a)
	return l.finish(matrixResult(l, "L", f.Output, in.Shape, a))
}
