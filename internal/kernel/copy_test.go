package kernel_test

import (
	"errors"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/testkit/oracle"
)

func scaled(m matrix, scale float64) matrix {
	return oracle.Build(m.Rows, m.Cols, func(i, j int) float64 { return scale * m.At(i, j) })
}

func TestCopyBetweenLayouts(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		for _, size := range [][2]int{{0, 5}, {5, 0}, {1, 1}, {1, 13}, {13, 1}, {3, 9}, {4, 4}, {11, 14}, {262, 6}} {
			m := oracle.Normal.Matrix(1, size[0], size[1])
			want := scaled(m, -0.3)
			for _, from := range oracle.Layouts {
				src := from.Place(m)
				for _, to := range oracle.Layouts {
					dst := to.Place(m)
					set.Copy(dst, src, -0.3)
					if err := oracle.DiffPlaced(dst, want); err != nil {
						t.Fatalf("%v from %s to %s: %v", size, from.Name, to.Name, err)
					}
				}
				set.Copy(src, src, -0.3)
				if err := oracle.DiffPlaced(src, want); err != nil {
					t.Fatalf("%v in place, %s: %v", size, from.Name, err)
				}
			}
		}
	})
}

func TestPackPanels(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		const k = 7
		for _, width := range []int{4, 8, 12, 24} {
			for _, cols := range []int{1, width, 2*width + 5} {
				b, panels := oracle.Normal.Matrix(1, k, cols), (cols+width-1)/width
				want := oracle.Build(panels*k, width, func(row, col int) float64 {
					if j := row/k*width + col; j < cols {
						return -3 * b.At(row%k, j)
					}
					return 0
				})
				for _, layout := range oracle.Layouts {
					got := oracle.RowMajor.Place(oracle.Filled(1, len(want.Data), 9))
					set.PackPanels(got.Row(0), layout.Place(b), width, -3)
					if err := oracle.DiffPlaced(got, view.Dense(want.Data, 1, len(want.Data))); err != nil {
						t.Fatalf("%d columns in panels of %d, %s: %v", cols, width, layout.Name, err)
					}
				}
			}
		}
	})
}

func TestSwap(t *testing.T) {
	eachLine(t, func(set *kernel.Set, family oracle.Family, n int) error {
		first, second := family.Matrix(1, 1, n), family.Matrix(2, 1, n)
		x, y := oracle.RowMajor.Place(first), oracle.RowMajor.Place(second)
		set.Swap(x.Row(0), y.Row(0))
		return errors.Join(oracle.DiffPlaced(x, second), oracle.DiffPlaced(y, first))
	})
}

func TestSwapInColumns(t *testing.T) {
	oracle.EachSet(t, func(t *testing.T, set *kernel.Set) {
		checkSwaps[float32](t, set)
		checkSwaps[float64](t, set)
		checkSwaps[complex128](t, set)
	})
}

func checkSwaps[T view.Number](t *testing.T, set *kernel.Set) {
	pivots := []int{3, 1, 4, 4, 4}
	numbered := func(rows ...int) view.View[T] {
		return oracle.Build(3, len(rows), func(j, i int) T {
			return oracle.From[T](float64(rows[i]), float64(j)) + oracle.From[T](float64(9*j), 0)
		}).T()
	}
	m := numbered(0, 1, 2, 3, 4)
	for _, c := range []struct {
		first, end int
		want       []int
	}{{0, 4, []int{3, 1, 4, 2, 0}}, {2, 2, []int{3, 1, 4, 2, 0}}, {3, -1, []int{0, 1, 2, 3, 4}}} {
		kernel.SwapInColumns(set, m, pivots, c.first, c.end)
		if err := oracle.Diff(m, numbered(c.want...)); err != nil {
			t.Errorf("%T, from %d to %d: %v", T(0), c.first, c.end, err)
		}
	}
}
