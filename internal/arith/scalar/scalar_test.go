package scalar_test

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/testkit/oracle"
)

func TestFormulasMatchTheOracle(t *testing.T) {
	t.Run("float32", checkFormulas[float32])
	t.Run("float64", checkFormulas[float64])
	t.Run("complex64", checkFormulas[complex64])
	t.Run("complex128", checkFormulas[complex128])
}

func checkFormulas[T view.Number](t *testing.T) {
	for _, family := range oracle.FamiliesOf[T]() {
		for seed := range uint64(60) {
			values := oracle.Draw[T](family, seed, 2, 2).Data
			x, y, z := values[0], values[1], values[2]
			for name, pair := range map[string][2]T{
				"Step":      {scalar.Canonical(scalar.Step(x, y, z)), oracle.Step(x, y, z)},
				"Scale":     {scalar.Canonical(scalar.Scale(x, y)), oracle.Scale(x, y)},
				"Divide":    {scalar.Divide(x, y), oracle.Divide(x, y)},
				"Conj":      {scalar.Canonical(scalar.Conj(x)), scalar.Canonical(oracle.Conj(x))},
				"Magnitude": {scalar.From[T](scalar.Magnitude(x), 0), oracle.From[T](oracle.Magnitude(x), 0)},
			} {
				if !oracle.Same(pair[0], pair[1]) {
					t.Fatalf("%s of %x, %x, %x is %x, want %x", name, x, y, z, pair[0], pair[1])
				}
			}
		}
	}
}

func TestDivisionKeepsItsRange(t *testing.T) {
	for _, c := range [][3]complex128{
		{1 + 1i, complex(1, 0x1p1023), complex(0x1p-1023, -0x1p-1023)},
		{complex(0x1p1023, 0x1p1023), 1 + 1i, 0x1p1023},
		{complex(0x1p1023, 0x1p-1023), complex(0x1p677, 0x1p-677), complex(0x1p346, -0x1p-1008)},
		{complex(0x1p-1074, 0x1p-1074), complex(0x1p-1073, 0x1p-1074), 0.6 + 0.2i},
		{0.1 + 0.7i, 0.1 + 0.7i, 1},
		{complex(math.Inf(1), 3), 2, complex(math.Inf(1), 1.5)},
	} {
		if got := scalar.Divide(c[0], c[1]); got != c[2] {
			t.Errorf("%x / %x is %x, want %x", c[0], c[1], got, c[2])
		}
	}
}
