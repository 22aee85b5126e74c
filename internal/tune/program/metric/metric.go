// Package metric measures how far a program's results are from the original's.
package metric

import (
	"bytes"
	"fmt"
	"math"
	"unicode"

	"gonum.org/v1/gonum/floats"

	"github.com/idem/idem/internal/base/parse"
)

// A Metric returns the error of some results, given as many of the original's, all finite.
type Metric func(got, want []float64) float64

// Relative is the largest |got − want| / max(|want|, floor). Equal values have no error, even zeros with no floor.
func Relative(floor float64) Metric {
	return func(got, want []float64) (worst float64) {
		for k, w := range want {
			if got[k] != w {
				worst = max(worst, math.Abs(got[k]-w)/max(math.Abs(w), floor))
			}
		}
		return worst
	}
}

// Normwise is ‖got − want‖₂ / max(‖want‖₂, floor).
func Normwise(floor float64) Metric {
	return func(got, want []float64) float64 {
		if floats.Equal(got, want) {
			return 0
		}
		return floats.Distance(got, want, 2) / max(floats.Norm(want, 2), floor)
	}
}

// Decimal is the largest |got − want| in units of the leading decimal place of max(|want|, floor).
// Results agree to d digits if it is at most [ForDigits](d).
func Decimal(floor float64) Metric {
	return func(got, want []float64) (worst float64) {
		for k, w := range want {
			if got[k] != w {
				worst = max(worst, math.Abs(got[k]-w)/leadingPlace(max(math.Abs(w), floor)))
			}
		}
		return worst
	}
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

// Numbers returns the numbers in a program's output, as C, Fortran or Go print them. Other words
// are labels. A NaN or an infinity is an error.
func Numbers(output []byte) (numbers []float64, err error) {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || bytes.ContainsRune([]byte(",;:=()[]{}\"\uFEFF"), r) }
	for word := range bytes.FieldsFuncSeq(output, isSeparator) {
		switch number, err := parse.Real(word); {
		case err != nil && looksNumeric(word):
			return nil, fmt.Errorf("result %d: %w", len(numbers)+1, err)
		case err != nil:
		case math.IsNaN(number) || math.IsInf(number, 0):
			return nil, fmt.Errorf("result %d is %v", len(numbers)+1, number)
		default:
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// looksNumeric holds for what must not pass for a label: two numbers run together, or one out of range.
func looksNumeric(word []byte) bool {
	return len(bytes.Trim(word, "0123456789.+-eEdD")) == 0 && bytes.ContainsAny(word, "0123456789") &&
		bytes.ContainsAny(word, ".") && bytes.ContainsAny(word, "+-")
}

// Compare applies a metric to outputs that may differ in length.
func (m Metric) Compare(got, want []float64) (float64, error) {
	if len(got) != len(want) {
		return 0, fmt.Errorf("it gave %d results, and the original %d", len(got), len(want))
	}
	// An infinite error has no place in a log.
	distance := m(got, want)
	if !(distance <= math.MaxFloat64) {
		distance = math.MaxFloat64
	}
	return distance, nil
}
