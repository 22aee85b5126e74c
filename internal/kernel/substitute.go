package kernel

import "github.com/idem/idem/internal/base/view"

// SubstituteColumn overwrites the column x with its ordered solution for a lower
// triangle. negated is workspace for as many entries.
func (s *Basics[T]) SubstituteColumn(x, triangle view.View[T], unit bool, negated []T) {
	const height = 8 // the rows that ChainColumn takes at once
	for top := 0; top < x.Rows; top += height {
		end := min(top+height, x.Rows)
		if top > 0 {
			s.ChainColumn(x.RowRange(top, end), triangle.Sub(top, 0, end-top, top), negated[:top])
		}
		for i := top; i < end; i++ {
			value := chain(x.At(i, 0), negated[top:i], triangle.Data, triangle.Index(i, top), triangle.ColStride)
			if !unit {
				value /= triangle.At(i, i)
			}
			x.Set(i, 0, Canonical(value))
			negated[i] = -value
		}
	}
}
