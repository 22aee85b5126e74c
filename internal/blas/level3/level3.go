// Package level3 holds the matrix-matrix routines of the BLAS,
// on views. Products ride on an engine's Multiply, and solves on package dist.
// Small calls go to package small instead.
//
// Each routine has one form, with the argument named A on the left. The caller reaches
// the others by transposing views, which changes no bit. No operand overlaps a result.
package level3

import (
	"sync"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// Operand is a matrix, or its conjugate.
type Operand[T view.Number] struct {
	view.View[T]
	// Conjugate is false for real types.
	Conjugate bool
}

// T returns the transpose.
func (a Operand[T]) T() Operand[T] { return Operand[T]{a.View.T(), a.Conjugate} }

// conjugatedIf returns the conjugate of a, or a.
func (a Operand[T]) conjugatedIf(yes bool) Operand[T] { return Operand[T]{a.View, a.Conjugate != yes} }

func (a Operand[T]) sub(i, j, rows, cols int) Operand[T] {
	return Operand[T]{a.Sub(i, j, rows, cols), a.Conjugate}
}

// Triangle is one triangle of a square operand. The other entries are never read.
type Triangle[T view.Number] struct {
	Operand[T]
	Upper bool
	// Unit takes the diagonal to be ones, and does not read it.
	Unit bool
}

// T returns the transpose.
func (t Triangle[T]) T() Triangle[T] { return Triangle[T]{t.Operand.T(), !t.Upper, t.Unit} }

// present returns the columns in which row i of an n×n triangle has entries.
func present(upper bool, i, n int) (from, to int) {
	if upper {
		return i, n
	}
	return 0, i + 1
}

// session is the engine and the workspace of one call.
type session[T view.Number] struct {
	engine.Engine[T]
	*workspace[T]
}

type workspace[T view.Number] struct {
	left, right view.Buffer[T]
	results     []view.Buffer[T] // by worker
}

// workspaces holds those of all types. A program that mixes types loses some.
var workspaces sync.Pool

// threadWork is the fewest multiply-adds that repay waking threads.
const threadWork = 1 << 17

// open starts a call of about rows·cols·terms multiply-adds. The caller closes it.
func open[T view.Number](options engine.Options, rows, cols, terms int) session[T] {
	if options.Threads < 1 || float64(rows)*float64(cols)*float64(terms) < threadWork {
		options.Threads = 1
	}
	space, ok := workspaces.Get().(*workspace[T])
	if !ok {
		space = new(workspace[T])
	}
	for len(space.results) < options.Threads {
		space.results = append(space.results, view.Buffer[T]{})
	}
	return session[T]{engine.New[T](options), space}
}

func (s session[T]) close() {
	s.Close()
	workspaces.Put(s.workspace)
}

func (s session[T]) isExact() bool { return s.Arithmetic() == arith.Exact }
