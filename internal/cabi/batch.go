package cabi

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/engine"
)

// Batch is many calls of a routine whose face is [signatures.Batched], in groups.
type Batch struct {
	Routine signatures.Routine
	Layout  cblas.Layout
	// Arguments are arrays. Those of matrices and pivots have an address for each member,
	// and the others a value for each group.
	Arguments *Arguments
	Groups    int
	// Sizes counts each group's members, and has no negative entry. If it is nil, each has one.
	Sizes []int32
	// Info is nil, or gets for each member 0, the column of its first bad pivot, or
	// minus the position of its bad argument, where the layout is the first.
	Info []int32
}

// Run returns an ArgumentError if nothing could run, or else the first bad group's
// [batch.Error], or else the first failed member's [PivotError].
func (b *Batch) Run(o *engine.Options) error {
	if b.Layout != cblas.RowMajor && b.Layout != cblas.ColMajor {
		return cblas.ArgumentError{Name: "layout", Fault: cblas.BadFlag}
	}
	for i, p := range b.Routine.Parameters {
		if b.Groups > 0 && b.Arguments[i] == nil {
			return cblas.ArgumentError{Name: p.Name, Fault: cblas.Short}
		}
	}
	switch b.Routine.Type {
	case signatures.Float32:
		return runBatch[float32](o, b)
	case signatures.Float64:
		return runBatch[float64](o, b)
	case signatures.Complex64:
		return runBatch[complex64](o, b)
	}
	return runBatch[complex128](o, b)
}

// groupsAtOnce bounds the memory that describes a batch of many small groups.
const groupsAtOnce = 1 << 12

func runBatch[T view.Number](o *engine.Options, b *Batch) error {
	routine, known := batch.Named(b.Routine.Function)
	if !known {
		return fmt.Errorf("%s has no batched form", b.Routine.Name)
	}
	var bad, singular error
	groups, members := make([]batch.Group[T], min(b.Groups, groupsAtOnce)), 0
	for first := 0; first < b.Groups; first += len(groups) {
		groups = groups[:min(len(groups), b.Groups-first)]
		start := members
		for i := range groups {
			describe(&groups[i], b, first+i, members)
			members += groups[i].Count
		}
		var info []int
		if b.Info != nil || b.Routine.Level == signatures.LAPACK {
			info = make([]int, members-start)
		}
		err := typed.For[T]().Batch(o, routine, groups, info, nil)
		if e, ok := err.(batch.Error); ok {
			e.Group += first
			err = e
		}
		bad, singular = cmp.Or(bad, err), cmp.Or(singular, b.passInfo(start, info))
		if b.Routine.Result == signatures.Info && b.Routine.HasPivots() {
			passPivots(b, groups, start, info)
		}
	}
	return cmp.Or(bad, singular)
}

// describe sets g to a group whose members start at first.
func describe[T view.Number](g *batch.Group[T], b *Batch, group, first int) {
	*g = batch.Group[T]{Count: 1, ColumnMajor: b.Layout == cblas.ColMajor}
	if b.Sizes != nil {
		g.Count = int(b.Sizes[group])
	}
	integer := func(i int) int { return int(Array[int32](b.Arguments[i])[group]) }
	operand := func(i int) batch.Operand[T] { // Its leading dimension follows it.
		return batch.Pointers(Array[*T](b.Arguments[i])[first:first+g.Count], integer(i+1))
	}
	for i, p := range b.Routine.Parameters {
		switch p.Name {
		case "trans", "transa":
			g.TransA = Transpose(integer(i))
		case "transb":
			g.TransB = Transpose(integer(i))
		case "side":
			g.Side = Side(integer(i))
		case "uplo":
			g.Uplo = Uplo(integer(i))
		case "diag":
			g.Diag = Diag(integer(i))
		case "m":
			g.M = integer(i)
		case "n":
			g.N = integer(i)
		case "k", "nrhs":
			g.K = integer(i)
		case "alpha":
			g.Alpha = scalarOf[T](p.Kind, b.Arguments[i], group)
		case "beta":
			g.Beta = scalarOf[T](p.Kind, b.Arguments[i], group)
		case "a":
			g.A = operand(i)
		case "b":
			g.B = operand(i)
		case "c":
			g.C = operand(i)
		case "ipiv": // It follows lda.
			if b.Routine.Function != "Getrf" {
				g.M = g.N
			}
			g.Pivots = joinedPivots(b.pivots()[first:first+g.Count], g.M, g.N, integer(i-1), !p.Written)
		}
	}
}

func scalarOf[T view.Number](kind signatures.Kind, values unsafe.Pointer, i int) T {
	switch {
	case kind == signatures.Scalar:
		return Array[T](values)[i]
	case scalar.IsSingle[T]():
		return scalar.From[T](float64(Array[float32](values)[i]), 0)
	}
	return scalar.From[T](Array[float64](values)[i], 0)
}

func (b *Batch) pivots() []unsafe.Pointer {
	return Array[unsafe.Pointer](b.Arguments[b.Routine.Position("ipiv")-1])
}

// joinedPivots returns one array for the pivots of all members, which is empty if any has none.
func joinedPivots(members []unsafe.Pointer, m, n, lda int, load bool) []int {
	if len(members) == 0 || slices.Contains(members, nil) {
		return nil
	}
	each := pivotCount(m, n, lda, Array[int32](members[0]))
	pivots := make([]int, each*len(members))
	for i := 0; load && i < len(members); i++ {
		loadPivots(pivots[i*each:(i+1)*each], Array[int32](members[i]))
	}
	return pivots
}

// passPivots stores the pivots of the groups that have run, whose members start at first.
func passPivots[T view.Number](b *Batch, groups []batch.Group[T], first int, info []int) {
	members := b.pivots()[first:]
	for i := range groups {
		g := &groups[i]
		for member := 0; member < g.Count && info[0] >= 0; member++ {
			each := len(g.Pivots) / g.Count
			storePivots(Array[int32](members[member]), g.Pivots[member*each:(member+1)*each])
		}
		members, info = members[g.Count:], info[g.Count:]
	}
}

// passInfo stores the info of the members from first on, and returns the first bad pivot among them.
func (b *Batch) passInfo(first int, info []int) (singular error) {
	for i, code := range info {
		if code < 0 {
			code--
		} else if code > 0 && singular == nil {
			singular = PivotError(b.Routine, code)
		}
		if b.Info != nil {
			b.Info[first+i] = int32(code)
		}
	}
	return singular
}
