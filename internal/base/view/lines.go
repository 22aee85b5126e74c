package view

import "iter"

// Lines yields the storage of the rows, or if they are not contiguous, of the columns, which must be.
func (v View[T]) Lines() iter.Seq[[]T] {
	if !v.ContiguousRows() {
		v = v.T()
	}
	return func(yield func([]T) bool) {
		for i := range v.Rows {
			if !yield(v.Row(i)) {
				return
			}
		}
	}
}
