package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/testkit/oracle"
)

// The scales reach products near and below underflow, subnormal results, and squares that overflow.
func TestNoTierCertifiesAcrossARoundingBoundary(t *testing.T) {
	doubles := [][2]float64{{1, 1}, {0x1p-465, 0x1p-465}, {0x1p-490, 0x1p-500}, {0x1p-525, 0x1p-525}, {0x1p600, 0x1p-100}}
	testTiersAtBoundaries[float64](t, doubles...)
	testTiersAtBoundaries[complex128](t, doubles[0], doubles[3])
	testTiersAtBoundaries[float32](t, doubles[0])
}

func testTiersAtBoundaries[T view.Number](t *testing.T, scales ...[2]float64) {
	r := rand.New(rand.NewPCG(8, 9))
	for _, scale := range scales {
		certified := 0
		for _, cols := range []int{5, 24} { // The strips take the first, and packed tiles the second.
			p := oracle.Steer[T](r, 60, cols, 30, drawn(r, []float64{-1, 0.75}), drawn(r, []float64{1, 0.625}), scale[0], scale[1])
			for _, set := range oracle.Sets(t) {
				e := engine.New[T](engine.Options{Threads: 1, Kernels: set})
				for _, tier := range e.FirstTiers() {
					s := engine.NewSums(tier, oracle.Clone(p.C), new(view.Buffer[float64]))
					e.Start(s, p.A, p.B)
					for i := range p.C.Rows {
						certified += cols
						for _, j := range e.Finish(s.RowRange(i, i+1), p.Alpha, p.Beta, nil) {
							s.Values.Set(i, j, p.Want.At(i, j))
							certified--
						}
					}
					if err := oracle.Diff(s.Values, p.Want); err != nil {
						t.Errorf("%T, %s, tier %d, scales %x: %v", p.Alpha, set.Name, tier, scale, err)
					}
				}
				e.Close()
			}
		}
		if certified == 0 {
			t.Errorf("%T, scales %x: no tier certified anything", T(0), scale)
		}
	}
}
