package engine

import (
	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// core is what the engines of all element types have in common: threads, workspace,
// the loop nests, and ordered arithmetic.
type core[T kernel.Real] struct {
	options Options
	basics  *kernel.Basics[T]
	team    *team.Team
	members []*core[T] // of one thread each
	tiers   *Tiers
	*workspace[T]
}

// workspace is reused from call to call, so that its pages are faulted in once.
type workspace[T kernel.Real] struct {
	packedA                view.Buffer[T] // shared by the team, as rowMeasures is
	packedB, edge, pending view.Buffer[T]
	staged                 view.Buffer[T]
	magnified              view.Buffer[float64]
	factors, gathered      view.Buffer[T]
	rowMeasures            rowMeasures
	adder                  adder
	sum                    exactSum[float64]
}

// newCore returns a core that must be reset before use.
func newCore[T kernel.Real](threads int) *core[T] {
	build := func(threads int) *core[T] {
		return &core[T]{team: team.New(threads), tiers: new(Tiers), workspace: new(workspace[T])}
	}
	e := build(threads)
	for range e.team.Size() {
		member := build(1)
		member.members, e.members = []*core[T]{member}, append(e.members, member)
	}
	return e
}

// reset readies the core and its members for a new user.
func (e *core[T]) reset(o *Options) {
	basics := kernel.BasicsOf[T](o.Kernels)
	e.options, e.basics, *e.tiers = *o, basics, Tiers{}
	for _, member := range e.members {
		member.options, member.basics, *member.tiers = *o, basics, Tiers{}
		member.options.GPU = nil // A member may run while the GPU is taken.
	}
}

// Options implements Engine.
func (e *core[T]) Options() Options { return e.options }

// Team implements Engine.
func (e *core[T]) Team() *team.Team { return e.team }

// Progress implements Engine.
func (e *core[T]) Progress(work int) {
	if e.options.Progress != nil {
		e.options.Progress(work)
	}
}

// Tiers implements Engine.
func (e *core[T]) Tiers() *Tiers { return e.tiers }

// Divide implements Engine.
func (e *core[T]) Divide(x []T, divisor T) { e.basics.Divide(x, divisor) }

// Pivot implements Engine.
func (e *core[T]) Pivot(x []T, positions []int) (index int, key uint64) {
	if index, ok := soleLargest(e.options.Kernels, x); ok && positions[index] >= 0 {
		return index, kernel.MagnitudeBits(x[index])
	}
	index, positions = -1, positions[:len(x)]
	for i, v := range x {
		k := kernel.MagnitudeBits(v)
		if k >= key && positions[i] >= 0 && (k > key || index < 0 || positions[i] < positions[index]) {
			index, key = i, k
		}
	}
	return index, key
}

// soleLargest finds the number whose magnitude exceeds all others, if there is one.
func soleLargest[T kernel.Real](set *kernel.Set, x []T) (index int, ok bool) {
	index, largest := vector.Largest(set, x, 1, 0)
	return index, index >= 0 && largest > vector.MaxAbs(set, x[index+1:])
}

// Copy implements Engine.
func (e *core[T]) Copy(dst, src view.View[T]) {
	if e.team.Size() == 1 {
		e.basics.Copy(dst, src, 1)
		return
	}
	copyOn(e.team, dst, src, func(dst, src view.View[T]) { e.basics.Copy(dst, src, 1) })
}

// copyOn shares a large copy among threads.
func copyOn[T view.Number](threads *team.Team, dst, src view.View[T], piece func(dst, src view.View[T])) {
	const grain = 1 << 15
	switch {
	case dst.Rows*dst.Cols < 2*grain:
		piece(dst, src)
	case dst.Rows < dst.Cols:
		copyOn(threads, dst.T(), src.T(), piece)
	default:
		threads.ForRanges(dst.Rows, roundUp(grain/dst.Cols+1, 64), func(_, from, to int) {
			piece(dst.RowRange(from, to), src.RowRange(from, to))
		})
	}
}

// Swap implements Engine.
func (e *core[T]) Swap(a view.View[T], i, j int) {
	if a.ContiguousRows() {
		e.basics.Swap(a.Row(i), a.Row(j))
		return
	}
	swapStrided(a, i, j)
}

func swapStrided[T view.Number](a view.View[T], i, j int) {
	for col := range a.Cols {
		x, y := a.Index(i, col), a.Index(j, col)
		a.Data[x], a.Data[y] = a.Data[y], a.Data[x]
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
