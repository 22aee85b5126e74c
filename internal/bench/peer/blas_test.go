package peer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/bench/peer"
)

func open(t *testing.T) *peer.BLAS {
	t.Helper()
	path := os.Getenv("IDEM_TEST_PEER")
	if path == "" {
		t.Skip("IDEM_TEST_PEER names no library")
	}
	l, err := peer.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func byColumns(rows int, values ...float64) view.View[float64] {
	return view.Dense(values, len(values)/rows, rows).T()
}

func expect(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// Every operation here is exact, so that all libraries give the same values.
func TestRoutines(t *testing.T) {
	l := open(t)
	l.SetThreads(1)

	c := byColumns(2, 9, 9)
	l.Multiply(byColumns(2, 1, 2, 3, 4, 5, 6), byColumns(3, 1, 10, 100), c)
	expect(t, "product", c.Data, 531, 642)

	x := byColumns(2, 13, 10)
	if err := l.Solve(byColumns(2, 1, 2, 4, 0), x); err != nil {
		t.Fatal(err)
	}
	expect(t, "solution", x.Data, 5, 2)

	lu := byColumns(2, 1, 2, 5, 2)
	if err := l.FactorUnblocked(lu); err != nil {
		t.Fatal(err)
	}
	expect(t, "factors", lu.Data, 2, 0.5, 2, 4)

	y := []float64{10, 8}
	l.SolveUpper(lu, y)
	expect(t, "triangular solution", y, 3, 2)

	expect(t, "dot", []float64{l.Dot([]float64{1, 2, 3}, []float64{4, 5, 6})}, 32)
}

func TestSingularMatrix(t *testing.T) {
	err := open(t).Solve(byColumns(2, 1, 2, 2, 4), byColumns(2, 1, 1))
	if err == nil || !strings.Contains(err.Error(), "zero pivot in column 1") {
		t.Errorf("got %v, want a zero pivot in column 1", err)
	}
}

func TestBLASIsNoScaLAPACK(t *testing.T) {
	l := open(t)
	if _, err := peer.OpenScaLAPACK(l.Path, l); err == nil {
		t.Error("a library without BLACS was accepted")
	}
}

func TestMissingLibrary(t *testing.T) {
	if _, err := peer.Open(filepath.Join(t.TempDir(), "absent.so")); err == nil {
		t.Error("a missing library was loaded")
	}
}
