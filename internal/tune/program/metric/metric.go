// Package metric measures how far a program's results are from the original's.
package metric

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Metric divides each result's difference from the original's by a scale, and takes the largest quotient or their 2-norm.
type Metric struct {
	scales    func(want []float64) func(k int) float64
	euclidean bool
}

// Relative is the largest |got − want| / max(|want|, floor). Equal values have no error, even zeros with no floor.
func Relative(floor float64) Metric {
	return Metric{scales: func(want []float64) func(int) float64 {
		return func(k int) float64 { return max(math.Abs(want[k]), floor) }
	}}
}

// Normwise is ‖got − want‖₂ / max(‖want‖₂, floor).
func Normwise(floor float64) Metric {
	return Metric{euclidean: true, scales: func(want []float64) func(int) float64 {
		norm := max(floats.Norm(want, 2), floor)
		return func(int) float64 { return norm }
	}}
}

// Decimal is the largest |got − want| in units of the leading decimal place of max(|want|, floor).
// Results agree to d digits if it is at most [ForDigits](d).
func Decimal(floor float64) Metric {
	return Metric{scales: func(want []float64) func(int) float64 {
		return func(k int) float64 { return leadingPlace(max(math.Abs(want[k]), floor)) }
	}}
}

// leadingPlace returns the greatest power of ten that does not exceed x, or 0.
func leadingPlace(x float64) float64 {
	if x == 0 {
		return 0
	}
	exponent := int(math.Round(math.Log10(x)))
	if math.Pow10(exponent) > x {
		exponent--
	}
	return math.Pow10(exponent)
}

// ForDigits returns half a unit of the last of so many significant digits, in units of the first.
func ForDigits(digits float64) float64 { return 5 * math.Pow(10, -digits) }

// Digits is the inverse of [ForDigits].
func Digits(decimal float64) float64 { return math.Log10(5 / decimal) }

// Compare returns the error of some results, and the place of the one that adds most to it.
func (m Metric) Compare(got, want []float64) (distance float64, worst int, err error) {
	if len(got) != len(want) {
		return 0, 0, fmt.Errorf("it gave %d results, and the original %d", len(got), len(want))
	}
	distance, worst = m.size(floats.SubTo(make([]float64, len(want)), got, want), want)
	return distance, worst, nil
}

// size overwrites the differences. It is finite, since an infinite error has no place in a log.
func (m Metric) size(differences, want []float64) (size float64, worst int) {
	scale := m.scales(want)
	for k, difference := range differences {
		if difference != 0 {
			differences[k] = math.Abs(difference) / scale(k)
		}
		if differences[k] > size {
			size, worst = differences[k], k
		}
	}
	if m.euclidean {
		size = floats.Norm(differences, 2)
	}
	if !(size <= math.MaxFloat64) {
		size = math.MaxFloat64
	}
	return size, worst
}
