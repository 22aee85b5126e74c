package solve

import (
	"math"
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/linalg/certify"
)

// These serve a process that is alone, with matrices of any strides.

// FactorAlone is [Factor]. If the System is to outlive a, it keeps a copy.
func FactorAlone[T certify.Double](e *engine.Float64, a view.View[T], sides int, outlives bool, o Options) (*System, error) {
	g := dist.Alone()
	m := dist.Over(g, a.Rows, a.Cols, o.Block(e, g, a.Rows, sides), a)
	if outlives || !a.ContiguousRows() {
		dist.Reserve(g, "a copy of the matrix", 8*float64(scalar.Width[T]())*float64(a.Rows)*float64(a.Cols))
		m = dist.Blank[T](m)
		typed, release := engine.Like[T](e, e.Arithmetic())
		defer release()
		typed.Copy(m.Local, a)
	}
	return Factor(e, m, sides, o)
}

// WithAlone is [With].
func WithAlone[T certify.Double](e *engine.Float64, s *System, b, x view.View[T], goal Goal) (Report, error) {
	return With(e, s, whole(b), whole(x), goal)
}

// ErrorBoundAlone bounds the relative error of a solution from elsewhere, as [Report.ForwardError] does.
func ErrorBoundAlone[T certify.Double](e *engine.Float64, a, b, x view.View[T]) float64 {
	s, err := FactorAlone(e, a, ManySides, false, Defaults())
	if err != nil {
		return math.Inf(1)
	}
	defer s.Close()
	r, err := s.workerOn(e, dist.Alone()).newRun(Defaults().Goal)
	if err != nil {
		return math.Inf(1)
	}
	worst := 0.0
	for batch := range dist.Batches(dist.Span{To: b.Cols}, batchWidth(b.Rows)) {
		worst = max(worst, slices.Max(r.errorBounds(partsOf(whole(b), batch), partsOf(whole(x), batch))))
	}
	return worst
}

func whole[T certify.Double](v view.View[T]) dist.Matrix[T] {
	return dist.Over(dist.Alone(), v.Rows, v.Cols, max(v.Rows, 1), v)
}
