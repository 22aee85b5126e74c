//go:build linux && cgo

package main

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/batch"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/blas/typed"
	"github.com/idem/idem/internal/cabi"
	"github.com/idem/idem/internal/engine"
)

// parameters names those of one of MKL's batches.
type parameters []string

var (
	grouped = parameters{"layout", "transa", "transb", "m", "n", "k", "alpha", "a", "lda", "b", "ldb", "beta", "c", "ldc", "group_count", "group_size"}
	strided = parameters{"layout", "transa", "transb", "m", "n", "k", "alpha", "a", "lda", "stridea", "b", "ldb", "strideb", "beta", "c", "ldc", "stridec", "batch_size"}
)

func (p parameters) bad(name string) error { return badPosition(1 + slices.Index(p, name)) }

// groupedGemm returns cblas_?gemm_batch.
func groupedGemm(t signatures.Type) cabi.Call {
	gemm := cabi.Listed[slices.IndexFunc(cabi.Listed, func(r signatures.Routine) bool { return r.Function == "Gemm" && r.Type == t })]
	return func(o *engine.Options, layout cblas.Layout, a *cabi.Arguments) error {
		b := cabi.Batch{Routine: gemm, Layout: layout, Arguments: a, Groups: a.Int(13), Sizes: cabi.Slice[int32](a[14], a.Int(13))}
		switch {
		case b.Groups < 0:
			return grouped.bad("group_count")
		case b.Groups > 0 && (b.Sizes == nil || slices.Min(b.Sizes) < 0):
			return grouped.bad("group_size")
		}
		switch err := b.Run(o).(type) {
		case cblas.ArgumentError:
			return grouped.bad(err.Name)
		case batch.Error:
			return grouped.bad(err.Argument.Name)
		default:
			return err
		}
	}
}

// stridedGemm is cblas_?gemm_batch_strided.
func stridedGemm[T view.Number](o *engine.Options, layout cblas.Layout, a *cabi.Arguments) error {
	operand := func(i int) batch.Operand[T] { return batch.Strided(cabi.Array[T](a[i]), a.Int(i+1), a.Int(i+2)) }
	g := batch.Group[T]{
		ColumnMajor: layout == cblas.ColMajor, TransA: cabi.Transpose(a.Int(0)), TransB: cabi.Transpose(a.Int(1)),
		M: a.Int(2), N: a.Int(3), K: a.Int(4), Alpha: *(*T)(a[5]), A: operand(6), B: operand(9), Beta: *(*T)(a[12]), C: operand(13),
		Count: a.Int(16),
	}
	switch {
	case layout != cblas.RowMajor && layout != cblas.ColMajor:
		return strided.bad("layout")
	case g.Count < 0:
		return strided.bad("batch_size")
	}
	err := typed.For[T]().Batch(o, batch.Gemm, []batch.Group[T]{g}, nil, nil)
	bad, ok := err.(batch.Error)
	if !ok {
		return err
	}
	if stride := "stride" + bad.Argument.Name; bad.Argument.Fault != cblas.Short && slices.Contains(strided, stride) {
		return strided.bad(stride)
	}
	return strided.bad(bad.Argument.Name)
}
