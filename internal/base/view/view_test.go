package view_test

import (
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestWindows(t *testing.T) {
	for _, layout := range oracle.Layouts {
		m := layout.Place(view.Dense([]float64{1, 2, 3, 4, 5, 6}, 2, 3))
		for name, c := range map[string][2]oracle.Matrix{
			"T":           {m.T(), view.Dense([]float64{1, 4, 2, 5, 3, 6}, 3, 2)},
			"Sub":         {m.Sub(1, 1, 1, 2), view.Dense([]float64{5, 6}, 1, 2)},
			"RowRange":    {m.RowRange(1, 2), view.Dense([]float64{4, 5, 6}, 1, 3)},
			"ColRange":    {m.ColRange(1, 3), view.Dense([]float64{2, 3, 5, 6}, 2, 2)},
			"ReverseRows": {m.ReverseRows(), view.Dense([]float64{4, 5, 6, 1, 2, 3}, 2, 3)},
			"ReverseCols": {m.ReverseCols(), view.Dense([]float64{3, 2, 1, 6, 5, 4}, 2, 3)},
		} {
			if err := oracle.Diff(c[0], c[1]); err != nil {
				t.Errorf("%s of %s: %v", name, layout.Name, err)
			}
		}
	}
}

func TestClearTouchesOnlyEntries(t *testing.T) {
	for _, layout := range oracle.Layouts {
		for _, size := range [][2]int{{0, 3}, {3, 0}, {1, 3}, {3, 1}, {3, 4}} {
			m := layout.Place(oracle.Filled(size[0], size[1], -1))
			m.Clear()
			if err := oracle.DiffPlaced(m, oracle.Filled(size[0], size[1], 0)); err != nil {
				t.Errorf("%v, %s: %v", size, layout.Name, err)
			}
		}
	}
}
