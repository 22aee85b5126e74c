package ozaki

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// MaxSlices is the most slices of one line. With more, exact dot products cost less.
// It is part of the definition of a tolerance, so it can never change.
const MaxSlices = 12

// DigitBits returns the w for which k products of integers up to 2^w sum to at most 2^53.
func DigitBits(k int) int { return (53 - bits.Len(uint(k-1))) / 2 }

// Accuracy says which products of slices to drop. The zero value drops none.
type Accuracy struct {
	// Slices, if not 0, keeps the product of slices s and t, from 0, only if s + t < Slices.
	Slices int
	// Tolerance, if not 0, stands for the fewest Slices whose Bound is within it.
	Tolerance float64
}

// Check returns an error unless the accuracy is valid.
func (a Accuracy) Check() error {
	switch {
	case a.Slices < 0 || a.Slices > MaxSlices:
		return fmt.Errorf("%d slices: use 1 to %d", a.Slices, MaxSlices)
	case !(a.Tolerance >= 0) || math.IsInf(a.Tolerance, 0):
		return fmt.Errorf("a tolerance must be finite and at least 0, not %v", a.Tolerance)
	case a.Slices != 0 && a.Tolerance != 0:
		return errors.New("give either a number of slices or a tolerance")
	}
	return nil
}

// SlicesFor returns the number of slices for sums of k terms, or 0 if nothing is dropped.
func (a Accuracy) SlicesFor(k int) int {
	if a.Slices != 0 || a.Tolerance == 0 {
		return a.Slices
	}
	for slices := 1; slices <= MaxSlices; slices++ {
		if (Accuracy{Slices: slices}).Bound(k) <= a.Tolerance {
			return slices
		}
	}
	return 0
}

// Bound returns δ such that the dropped part of each sum of k terms is at most δ times
// the largest magnitude in its row of A times the largest in its column of B.
func (a Accuracy) Bound(k int) float64 {
	slices := a.SlicesFor(k)
	if slices == 0 {
		return 0
	}
	return math.Ldexp(float64(4*k*(slices+1)), -slices*(DigitBits(k)+1))
}
