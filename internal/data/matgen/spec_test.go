package matgen

import (
	"strings"
	"testing"
)

func TestParseName(t *testing.T) {
	for _, c := range []struct {
		name, kind string
		rows, cols int
		seed       uint64
	}{
		{"gen:normal:5", "normal", 5, 5, 1},
		{"gen:Graded:7X2:0", "graded", 7, 2, 0},
		{"gen:ill-conditioned:2x9:18446744073709551615", "ill-conditioned", 2, 9, 1<<64 - 1},
	} {
		got, err := ParseName(c.name)
		want, _ := New(c.kind, max(c.rows, c.cols), c.seed)
		if err != nil || got.Rows != c.rows || got.Cols != c.cols || got.At(1, 1) != want.At(1, 1) {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
	for _, name := range []string{"normal:5:1", "gen:", "gen:normal", "gen:normal:5:", "gen:normal:5:1:1", "gen:normal:5x", "gen:normal:0", "gen:normal:1x1000000001"} {
		if _, err := ParseName(name); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func FuzzParseName(f *testing.F) {
	f.Add("gen:normal:5x3:9")
	f.Fuzz(func(t *testing.T, name string) {
		m, err := ParseName(name)
		if err != nil && strings.Contains(err.Error(), "\n") || err == nil && (min(m.Rows, m.Cols) < 1 || max(m.Rows, m.Cols) > MaxSize) {
			t.Fatalf("got %+v, %q", m, err)
		}
	})
}
