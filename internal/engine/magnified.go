package engine

import (
	"math"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// IsTiny reports whether a result is so small that underflow may be what kept the tiers other than Magnified from it.
func IsTiny[T view.Number](x T) bool {
	re, im := scalar.Parts(x)
	return math.Abs(re)+math.Abs(im) < 0x1p-800
}

// finishMagnified is Finish for the tier Magnified. It magnifies the values as the sums are,
// has them certified, and reduces the results.
func finishMagnified[T view.Number](e Engine[T], line Sums[T], alpha, beta T, open []int, storage *view.Buffer[float64]) []int {
	values, width := scalar.Reals[float64](line.Values.Row(0)), scalar.Width[T]()
	results := storage.Slice(len(values))
	for j, x := range values {
		results[j] = x * (kernel.Magnification * kernel.Magnification)
	}
	line.Values, line.Tier = numbersOf[T](view.Dense(results, 1, len(results))), Magnitudes
	before := len(open)
	open = e.Finish(line, alpha, beta, open)
	for _, j := range open[before:] {
		results[width*j] = math.NaN() // No certified value is.
	}
	open = open[:before]
	for j := 0; j < len(values); j += width {
		last := j + width - 1
		first, firstOK := kernel.Reduce(results[j])
		second, secondOK := kernel.Reduce(results[last])
		if firstOK && secondOK && first == first {
			values[j], values[last] = first, second
		} else {
			open = append(open, j/width)
		}
	}
	return open
}
