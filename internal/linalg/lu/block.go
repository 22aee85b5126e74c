package lu

import (
	"cmp"
	"reflect"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
)

// Block returns the least of the ranks' [PreferredBlock], which asks no more memory of any than it planned for.
func Block[T view.Number](e engine.Engine[T], g dist.Grid, n int) int {
	return collective.Min(g.All, PreferredBlock(e, max(g.Down.Size(), g.Across.Size()), n))
}

// PreferredBlock is DefaultBlock for an LU, unless the node is tuned for it.
func PreferredBlock[T view.Number](e engine.Engine[T], side, n int) int {
	tuning := &e.Options().Kernels.Tuning
	var choices []kernel.Ranged[kernel.Panel]
	switch exact := e.Arithmetic() == arith.Exact; {
	case reflect.TypeFor[T]().Kind() != reflect.Float64:
	case side == 1 && exact:
		choices = tuning.ExactLU
	case side == 1:
		choices = tuning.OrderedLU
	case exact:
		choices = tuning.ExactGridLU
	default:
		choices = tuning.OrderedGridLU
	}
	return cmp.Or(kernel.ChoiceFor(choices, n/side).Block, dist.DefaultBlock(n, side))
}
