package batch

import (
	"fmt"
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/engine"
)

// Error reports a group with a bad argument. None of its members runs.
type Error struct {
	Routine Routine
	Group   int
	// Position is the argument's in the Fortran routine, counting from 1. One that it lacks comes after its last.
	Position int
	Argument cblas.ArgumentError
}

func (e Error) Error() string {
	return fmt.Sprintf("%v batch, group %d: %v", e.Routine, e.Group, e.Argument)
}

// The faults that only a batch can have.
const (
	tooFew         cblas.Fault = "has too few members"
	negativeStride cblas.Fault = "has a negative stride"
	overlapping    cblas.Fault = "has members that overlap"
	notReal        cblas.Fault = "is not real"
	notARow        cblas.Fault = "has an entry that is not a row"
)

func newError(r Routine, group int, argument cblas.ArgumentError) Error {
	e := Error{Routine: r, Group: group, Argument: argument}
	for routine := range signatures.All() {
		if routine.Name == declared[r].fortran {
			e.Position = routine.Position(argument.Name)
			if e.Position == 0 {
				e.Position = len(routine.Parameters) + 1
			}
		}
	}
	return e
}

// countMembers returns the size of a batch, or the fault that keeps all of it from running.
func countMembers[T view.Number](r Routine, groups []Group[T], info []int) (members int, err error) {
	if !r.known() {
		return 0, fmt.Errorf("unknown routine %d", r)
	}
	for i := range groups {
		if count := groups[i].Count; count < 0 || count > math.MaxInt-members {
			return 0, fmt.Errorf("%v batch, group %d: cannot have %d members", r, i, count)
		}
		members += groups[i].Count
	}
	if info != nil && len(info) < members {
		return 0, fmt.Errorf("%v batch: info has %d entries for %d members", r, len(info), members)
	}
	return members, nil
}

// checkGroup returns a group's first bad argument, whose Name is empty if there is none.
func checkGroup[T view.Number](o *engine.Options, r Routine, g *Group[T]) cblas.ArgumentError {
	// With no storage a call cannot compute, and finds that too short only if all else is right.
	if _, err := call(o, r, g, &arguments[T]{}); err != nil {
		if bad := err.(cblas.ArgumentError); bad.Fault != cblas.Short {
			return bad
		}
	}
	_, alphaIm := scalar.Parts(g.Alpha)
	_, betaIm := scalar.Parts(g.Beta)
	switch t := g.transA(); {
	case g.N < 0:
		return cblas.ArgumentError{Name: "n", Fault: cblas.Negative}
	case r == Dot && t != gonum.NoTrans && t != gonum.Trans && t != gonum.ConjTrans:
		return cblas.ArgumentError{Name: "trans", Fault: cblas.BadFlag}
	case r == Herk && alphaIm != 0:
		return cblas.ArgumentError{Name: "alpha", Fault: notReal}
	case (r == Herk || r == Her2k) && betaIm != 0:
		return cblas.ArgumentError{Name: "beta", Fault: notReal}
	}
	s := g.shapes(r)
	for i, operand := range [...]*Operand[T]{&g.A, &g.B, &g.C} {
		if fault := operand.check(s.blocks[i], g.Count); fault != "" {
			return cblas.ArgumentError{Name: declared[r].operands[i], Fault: fault}
		}
	}
	pivots := reach(g.Count, s.pivots, 0)
	switch {
	case len(g.Pivots) < pivots:
		return cblas.ArgumentError{Name: "ipiv", Fault: cblas.Short}
	case r == Getrs && slices.ContainsFunc(g.Pivots[:pivots], func(row int) bool { return row < 0 || row >= g.N }):
		return cblas.ArgumentError{Name: "ipiv", Fault: notARow}
	}
	return cblas.ArgumentError{}
}

// check returns what keeps the operand from holding count blocks, if anything.
func (o *Operand[T]) check(b block, count int) cblas.Fault {
	switch span := b.span(); {
	case span == 0 || count == 0:
	case o.slices != nil || o.pointers != nil:
		return o.checkList(span, count)
	case o.stride < 0:
		return negativeStride
	case reach(count-1, o.stride, span) > len(o.data):
		return cblas.Short
	case b.written && count > 1 && o.stride < span && (o.stride < b.length || reach(count-1, o.stride, b.length) > b.ld):
		return overlapping // The members lie neither one after another nor side by side.
	}
	return ""
}

func (o *Operand[T]) checkList(span, count int) cblas.Fault {
	const longestSpan = math.MaxInt / 16 // whose bytes can be counted, in the widest type
	switch {
	case len(o.slices)+len(o.pointers) < count:
		return tooFew
	case o.pointers != nil && (span > longestSpan || slices.Contains(o.pointers[:count], nil)):
		return cblas.Short
	case o.slices != nil && slices.ContainsFunc(o.slices[:count], func(member []T) bool { return len(member) < span }):
		return cblas.Short
	}
	return ""
}
