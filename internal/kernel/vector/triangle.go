package vector

import (
	"math"

	"github.com/idem/idem/internal/kernel"
)

// Triangle is a few unknowns of a triangular solve, whose Sums have all terms from earlier ones. They are found
// in turn, from turn 0, and each lies Step parts after the one before: in X, in the Sums, and along a line.
type Triangle[R kernel.Real] struct {
	Data, X []R
	// Corner is where the first diagonal entry lies in Data, and First and At where the first unknown does in X and the Sums.
	Corner, First, At, Step int
	// The line of each turn starts Stride after the one before, and each such distance is Curve more than the last.
	Stride, Curve int
	// Band is the most terms that an unknown has.
	Band, Parts int
	// Along tells whether an unknown's terms lie along its own line.
	Along, Unit, Conj bool
}

// walk returns where the factor of the first term of a turn lies, how far on the next one does, and how
// that distance grows. They end at the diagonal.
func (t *Triangle[R]) walk(turn, first int) (index, step, curve int) {
	if t.Along {
		return t.Corner + turn*t.Stride + t.Curve*(turn*(turn-1)>>1) + first*t.Step, t.Step, 0
	}
	return t.Corner + first*t.Stride + t.Curve*(first*(first-1)>>1) + turn*t.Step, t.Stride + first*t.Curve, t.Curve
}

// Solve finds so many real unknowns, whose sums are at a Rate, and stops at one that it cannot certify.
func (t *Triangle[R]) Solve(s *Sums, rate float64, count int) (done int) {
	data, x, direction := t.Data, t.X, t.Step
	for ; done < count; done++ {
		first, i, j := max(done-t.Band, 0), t.First+done*direction, t.At+done*direction
		index, step, curve := t.walk(done, first)
		sum := Step[R](Products, s.Lane(j), -1, float64(x[i]))
		for p := t.First + first*direction; p != i; p += direction {
			if isSingle[R]() {
				sum = sum.AddSingle(float64(data[index]), float64(x[p]))
			} else {
				sum = sum.Add(float64(data[index]), float64(x[p]))
			}
			index, step = index+step, step+curve
		}
		rounded, ok := negated[R](sum, s.Offset[j], rate)
		if !ok {
			break
		}
		if !t.Unit {
			rounded = kernel.Canonical(rounded / data[index])
		}
		x[i] = rounded
	}
	return done
}

// ComplexSum returns the rounded sum of one turn, which its caller divides.
func (t *Triangle[R]) ComplexSum(s *Sums, rate float64, turn int) (re, im R, ok bool) {
	data, x, direction, sign := t.Data, t.X, t.Step, 1.0
	if t.Conj {
		sign = -1
	}
	first, i, j := max(turn-t.Band, 0), t.First+turn*direction, t.At+turn*direction
	index, step, curve := t.walk(turn, first)
	sumRe, sumIm := Step[R](Products, s.Lane(j), -1, float64(x[i])), Step[R](Products, s.Lane(j+1), -1, float64(x[i+1]))
	for p := t.First + first*direction; p != i; p += direction {
		aRe, aIm, xRe, xIm := float64(data[index]), sign*float64(data[index+1]), float64(x[p]), float64(x[p+1])
		if isSingle[R]() {
			sumRe, sumIm = sumRe.AddSingle(aRe, xRe).AddSingle(-aIm, xIm), sumIm.AddSingle(aRe, xIm).AddSingle(aIm, xRe)
		} else {
			sumRe, sumIm = sumRe.Add(aRe, xRe).Add(-aIm, xIm), sumIm.Add(aRe, xIm).Add(aIm, xRe)
		}
		index, step = index+step, step+curve
	}
	re, okRe := negated[R](sumRe, s.Offset[j], rate)
	im, okIm := negated[R](sumIm, s.Offset[j+1], rate)
	return re, im, okRe && okIm
}

// negated returns RN of minus a sum, if its whole interval rounds to one R. The result does not wait for that test.
func negated[R kernel.Real](l Lane, offset, rate float64) (rounded R, ok bool) {
	if isSingle[R]() {
		sum, width := 0-l.High, 2*rate*math.Sqrt(l.Low)
		above, below := float32(sum+width), float32(sum-width)
		return R(sum), above == below && math.Float32bits(above) == math.Float32bits(below)
	}
	hi, width := offset-l.High, 2*rate*offset
	above := hi + (width - l.Low)
	return R(above), above == hi-(width+l.Low) && l.drift>>driftShift == 0
}
