package job

import (
	"cmp"
	"fmt"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/data/distio"
	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/dist"
	"github.com/idem/idem/internal/engine"
)

// A Transposition is how an input enters a product, in the words of its flag.
type Transposition string

// The zero value takes the input as it is.
const (
	Transposed          Transposition = "transpose"
	ConjugateTransposed Transposition = "conjugate-transpose"
)

func (t Transposition) of(s matfile.Shape) matfile.Shape {
	if t != "" {
		s.Rows, s.Cols, s.Vector = s.Cols, s.Rows, false
	}
	return s
}

func (t Transposition) flag() cblas.Transpose {
	return cblas.Transpose(letter(cmp.Or(string(t), "none")))
}

func (t Transposition) describe(in *distio.Input) string {
	if t != "" {
		return fmt.Sprintf("the transpose of %s is %v", in.Name, t.of(in.Shape))
	}
	return fmt.Sprintf("%s is %v", in.Name, in.Shape)
}

// transposed returns m itself, or a copy.
func transposed[T view.Number](e engine.Engine[T], t Transposition, m dist.Matrix[T]) dist.Matrix[T] {
	if t == "" {
		return m
	}
	result := dist.New[T](m.Grid, m.Cols.Len, m.Rows.Len, m.Rows.Block)
	dist.Transpose(e, result, m)
	if t == ConjugateTransposed {
		engine.CopyConjugate(e, result.Local, result.Local)
	}
	return result
}
