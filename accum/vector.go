package accum

import (
	"math"
	"slices"
	"sync"

	"github.com/idem/idem/internal/kernel"
)

// Sum returns the sum of x, rounded once.
func Sum(x []float64) float64 {
	var a Accumulator
	a.AddSum(x)
	return a.Float64()
}

// Asum returns the sum of the magnitudes of x, rounded once.
func Asum(x []float64) float64 {
	var a Accumulator
	a.AddAsum(x)
	return a.Float64()
}

// Dot returns the dot product of x and y, rounded once. It panics if their lengths differ.
func Dot(x, y []float64) float64 {
	var a Accumulator
	a.AddDot(x, y)
	return a.Float64()
}

// Nrm2 returns the Euclidean norm of x, rounded once. No square overflows or underflows.
func Nrm2(x []float64) float64 {
	var a Accumulator
	a.AddDot(x, x)
	return a.Sqrt()
}

// AddSum adds every element of x to the sum.
func (a *Accumulator) AddSum(x []float64) { a.addMasked(kernels(), x, kernel.Signed) }

// AddAsum adds the magnitude of every element of x to the sum.
func (a *Accumulator) AddAsum(x []float64) { a.addMasked(kernels(), x, kernel.Absolute) }

// AddDot adds every product x[i]·y[i] to the sum. It panics if the lengths differ.
func (a *Accumulator) AddDot(x, y []float64) {
	checkLengths(x, y)
	a.addBinned(kernels(), x, y, kernel.Signed)
}

// AddDot adds every product x[i]·y[i] to the sum. It panics if the lengths differ.
func (e *Expansion) AddDot(x, y []float64) {
	checkLengths(x, y)
	e.spill.addExpanded(kernels(), x, y, kernel.Signed, e.AddProduct)
}

func checkLengths(x, y []float64) {
	if len(x) != len(y) {
		panic("accum: vectors differ in length")
	}
}

func kernels() *kernel.Set {
	set, _ := kernel.Default() // A bad IDEM_ISA changes no result, and the solvers report it.
	return set
}

var ones = sync.OnceValue(func() []float64 { return slices.Repeat([]float64{1}, kernel.BinTerms) })

func (a *Accumulator) addMasked(set *kernel.Set, x []float64, mask uint64) {
	for block := range slices.Chunk(x, kernel.BinTerms) {
		a.addBinned(set, block, ones()[:len(block)], mask)
	}
}

// addBinned guesses each block's largest product from the block before, so that
// one pass usually does. A block whose products span too wide a range goes
// through expansions.
func (a *Accumulator) addBinned(set *kernel.Set, x, y []float64, mask uint64) {
	const sample, fewTerms = 8, 16
	if len(x) < fewTerms {
		for i := range x {
			a.AddProduct(kernel.Masked(x[i], mask), y[i])
		}
		return
	}
	var guess float64
	for i := range sample {
		guess += 8 * math.Abs(x[i]*y[i])
	}
	for len(x) > 0 {
		if guess == 0 {
			done := a.addSparse(set, x, y, mask)
			x, y = x[done:], y[done:]
			if len(x) == 0 {
				return
			}
			guess = 8 * math.Abs(x[0]*y[0])
		}
		n := min(len(x), kernel.BinTerms)
		bins := set.BinnedDot(x[:n], y[:n], mask, powerAbove(guess))
		if !bins.Exact && bins.Smallest >= kernel.BinRange*powerAbove(bins.Largest) {
			bins = set.BinnedDot(x[:n], y[:n], mask, powerAbove(bins.Largest))
		}
		if bins.Exact {
			for _, word := range bins.Words {
				a.Add(word)
			}
		} else {
			a.addExpanded(set, x[:n], y[:n], mask, a.AddProduct)
		}
		x, y, guess = x[n:], y[n:], 2*bins.Largest
	}
}

// addSparse adds terms one by one for as long as most are zeros, and returns how many it has passed.
func (a *Accumulator) addSparse(set *kernel.Set, x, y []float64, mask uint64) (done int) {
	const grace, zerosPerTerm = 24, 8
	for added := 0; ; added++ {
		done += set.SkipZeros(x[done:], y[done:])
		if done == len(x) || added > grace+done/zerosPerTerm {
			return done
		}
		a.AddProduct(kernel.Masked(x[done], mask), y[done])
		done++
	}
}

// powerAbove returns the least power of two above x, and 1 for zero or a value that is not finite.
func powerAbove(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent)
}

// addExpanded sums in a vector of expansions, and hands the terms that would spill
// to addProduct. While they keep spilling, it hands over ever longer runs.
func (a *Accumulator) addExpanded(set *kernel.Set, x, y []float64, mask uint64, addProduct func(x, y float64)) {
	var lanes kernel.Expansions
	for i, run := 0, 0; i < len(x); {
		taken := set.ExpansionDot(&lanes, x[i:], y[i:], mask)
		run *= 2
		if taken >= run {
			run = len(lanes[0])
		}
		i += taken
		for end := min(i+run, len(x)); i < end; i++ {
			addProduct(kernel.Masked(x[i], mask), y[i])
		}
	}
	for _, words := range lanes {
		for _, word := range words {
			a.Add(word)
		}
	}
}
