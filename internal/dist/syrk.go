package dist

import (
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
)

// A RankUpdate says which form of [Syrk] is meant.
type RankUpdate struct {
	Upper bool
	// Transposed takes aᵀ·a in place of a·aᵀ.
	Transposed bool
	// Hermitian conjugates the transposed factor, and takes the diagonal to be real. beta must then be real.
	Hermitian bool
}

// Syrk sets one triangle of c to alpha·a·aᵀ + beta·c, and neither reads nor writes the other. It copies a.
func Syrk[T view.Number](e engine.Engine[T], form RankUpdate, alpha T, a Matrix[T], beta T, c Matrix[T]) {
	mirror := New[T](a.Grid, a.Cols.Len, a.Rows.Len, a.Rows.Block)
	if alpha != 0 {
		Transpose(e, mirror, a)
	}
	if form.Hermitian {
		engine.CopyConjugate(e, mirror.Local, mirror.Local)
	}
	left, right := a, mirror
	if form.Transposed {
		left, right = mirror, a
	}
	if (alpha == 0 || left.Cols.Len == 0) && beta == 1 {
		return
	}
	multiplyTriangle(e, form.Upper, alpha, left, right, beta, c)
	for i := 0; form.Hermitian && i < c.Rows.Len; i++ {
		if entry := c.Part(Span{i, i + 1}, Span{i, i + 1}); !entry.Empty() {
			re, _ := scalar.Parts(entry.At(0, 0))
			entry.Set(0, 0, scalar.From[T](re, 0))
		}
	}
}

// multiplyTriangle is Multiply for one triangle of c. It computes bands of rows in a copy, each as far as the diagonal.
func multiplyTriangle[T view.Number](e engine.Engine[T], upper bool, alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	const bands = 16
	n := c.Rows.Len
	inTriangle := func(rows Span) Span {
		if upper {
			return Span{rows.From, n}
		}
		return Span{0, rows.To}
	}
	period := min(c.Rows.Block, n+1) * c.Grid.All.Size() // Each multiple starts a window.
	var storage view.Buffer[T]
	for rows := range Batches(c.Rows.All(), (max(n/bands, WidestStep)+period-1)/period*period) {
		cols := inTriangle(rows)
		band := c.Window(rows, cols)
		band.Local = storage.Matrix(band.Local.Rows, band.Local.Cols)
		eachRow := func(f func(inBand, inC view.View[T])) {
			for i := rows.From; i < rows.To; i++ {
				row := Span{i, i + 1}
				kept := inTriangle(row)
				f(band.Part(Span{i - rows.From, i - rows.From + 1}, Span{kept.From - cols.From, kept.To - cols.From}), c.Part(row, kept))
			}
		}
		if beta != 0 {
			band.Local.Clear()
			eachRow(e.Copy)
		}
		Multiply(e, alpha, a.Window(rows, a.Cols.All()), b.Window(b.Rows.All(), cols), beta, band)
		eachRow(func(inBand, inC view.View[T]) { e.Copy(inC, inBand) })
	}
}
