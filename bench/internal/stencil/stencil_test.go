package stencil

import (
	"math"
	"testing"

	"github.com/idem/idem/internal/base/team"
	"github.com/idem/idem/internal/tune/cost"
)

// A sine wave that vanishes on the halo is an eigenvector: each step scales it by a known factor.
func TestAnyBlockingDampsAWave(t *testing.T) {
	const steps = 3
	e := Extent{9, 6, 7}
	x, y, z := math.Pi/float64(e.I+1), 2*math.Pi/float64(e.J+1), 3*math.Pi/float64(e.K+1)
	wave := func(i, j, k int) float64 {
		return math.Sin(x*float64(i)) * math.Sin(y*float64(j)) * math.Sin(z*float64(k))
	}
	factor := math.Pow(ownWeight+2*neighbourWeight*(math.Cos(x)+math.Cos(y)+math.Cos(z)), steps)
	for threads, block := range []Extent{e, {1, 1, 1}, {4, 5, 3}, {100, 2, 100}} {
		g := New(e, wave)
		for range steps {
			g.Step(block, team.New(threads+1))
		}
		for point := range e.points() {
			i, j, k := 1+point%e.I, 1+point/e.I%e.J, 1+point/(e.I*e.J)
			if got, want := g.At(i, j, k), factor*wave(i, j, k); math.Abs(got-want) > 1e-14 {
				t.Fatalf("blocks of %v: got %v at (%d, %d, %d), want %v", block, got, i, j, k, want)
			}
		}
	}
}

func TestPlanesAreFetchedAgainAsTheCacheShrinks(t *testing.T) {
	block := Extent{98, 98, 98}
	for words, want := range map[float64]float64{1e6: 1, 3e4 + 98*98: 2, 1e4 / reusable: 3, 100: 5} {
		if got := planesFetched(block, words); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v words: got %v planes, want %v", words, got, want)
		}
	}
}

func TestModel(t *testing.T) {
	node, tiny, huge := cost.Nominal, Extent{8, 8, 8}, Extent{2000, 2000, 100}
	if got, want := traffic(node, tiny, tiny, 1), 512*8*8*node.ByteSeconds[0]; math.Abs(got/want-1) > 1e-12 {
		t.Errorf("in the L1: got %v s, want %v", got, want)
	}
	blocked := Seconds(node, huge, Extent{2000, 10, 100}, 1)
	for _, block := range []Extent{huge, {2, 2, 2}, {64, 64, 64}} {
		if seconds := Seconds(node, huge, block, 1); seconds < 1.2*blocked {
			t.Errorf("blocks of %v take %v s, and good ones %v", block, seconds, blocked)
		}
	}
	if Seconds(node, tiny, tiny, 2) != Seconds(node, tiny, tiny, 1) {
		t.Error("two threads share one block")
	}
}
