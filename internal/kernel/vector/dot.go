package vector

import (
	"math"

	"github.com/idem/idem/internal/kernel"
)

const (
	// dotPiece is how many parts share an offset.
	dotPiece = 4096
	// dotSample is how many of them suggest it, and dotHeadroom how much larger the others may be.
	dotSample, dotHeadroom = 32, 8
	// sumsMagnitudes is the kind of kernel that takes |x|·1 for its terms. That for float32 is the next.
	sumsMagnitudes = 6
)

// dotWords is the High of the real and of the imaginary part less the offset, their Lows, and the offset.
type dotWords = [5]float64

// Dot returns Σ x·y, with x conjugated if conj, for numbers of so many parts. With no y it returns Σ |x|.
// For float32, a Hi that is not finite is the true sum, and so is a NaN if no term is negative.
func Dot[R kernel.Real](set *kernel.Set, x, y []R, parts int, conj bool) (re, im kernel.Triple) {
	flips := signsOf(&signsAlong, Products, conj)
	if y != nil {
		y = y[:len(x)]
	}
	var words dotWords
	for first := true; len(x) > 0; first = false {
		n := min(len(x), dotPiece)
		sample, headroom := min(n, dotSample), float64(n+dotSample)*dotHeadroom/dotSample
		dotOnce(set, Products, &words, x[:n], y, sample, headroom, parts, flips)
		highs, lows := words[0]+words[1], words[2]+words[3]
		if drifted := lows != lows && highs-highs == 0; drifted && sample < n {
			dotOnce(set, Products, &words, x[:n], y, n, 2, parts, flips)
		}
		rate := Rate[R](n)
		pieceRe := kernel.Triple{Hi: words[0], Lo: words[2], Bound: rate * words[4]}
		pieceIm := kernel.Triple{Hi: words[1], Lo: words[3], Bound: rate * words[4]}
		if isSingle[R]() {
			pieceRe = Triple[R](Lane{High: words[0], Low: words[2]}, 0, rate)
			pieceIm = Triple[R](Lane{High: words[1], Low: words[3]}, 0, rate)
		}
		if first {
			re, im = pieceRe, pieceIm
		} else {
			re, im = merged(re, pieceRe), merged(im, pieceIm)
		}
		if re.Lo != re.Lo && !isSingle[R]() {
			break
		}
		x, y = x[n:], y[min(n, len(y)):]
	}
	return re, im
}

func merged(sum, other kernel.Triple) kernel.Triple {
	sum.Merge(other)
	return sum
}

// MeasureDot returns the Magnitudes of the terms in each part of a dot product.
func MeasureDot(set *kernel.Set, x, y []float64, parts int) (re, im Lane) {
	var words dotWords
	dotOnce(set, Magnitudes, &words, x, y[:len(x)], 0, 0, parts, &noSigns)
	return Lane{High: words[0], Low: words[2]}, Lane{High: words[1], Low: words[3]}
}

// dotOnce starts from the Offset for headroom times the magnitudes of the first terms. A real sum fills both parts.
func dotOnce[R kernel.Real](set *kernel.Set, mode Mode, words *dotWords, x, y []R, sample int, headroom float64, parts int, flips *signs) {
	form, other := kind[R](mode, parts), address(y)
	if y == nil {
		form, other = sumsMagnitudes+form/2, address(x)
	}
	switch {
	case set.HasAVX512():
		dotAVX512(form, words, address(x), other, len(x), sample, headroom, flips, mode.keep())
	case set.HasAVX2():
		dotAVX2(form, words, address(x), other, len(x), sample, headroom, flips, mode.keep())
	default:
		dotGo(mode, words, x, y, sample, headroom, parts, flips)
	}
}

func dotGo[R kernel.Real](mode Mode, words *dotWords, x, y []R, sample int, headroom float64, parts int, flips *signs) {
	var offset float64
	if mode == Products && !isSingle[R]() {
		var total float64
		for p := range sample {
			factor := 1.0
			if y != nil {
				factor = math.Abs(float64(y[p])) + math.Abs(float64(y[p^(parts-1)]))
			}
			total += math.Abs(float64(x[p])) * factor
		}
		offset = Offset(headroom * total)
	}
	var l Lane
	for part := range 2 {
		switch {
		case part == parts:
		case y == nil:
			l = magnitudesLane(Lane{High: offset}, x)
		default:
			l = dotLane(mode, Lane{High: offset}, x, y, parts, part, flips)
		}
		words[part], words[2+part], words[4] = l.High-offset, l.Low, offset
	}
}

func magnitudesLane[R kernel.Real](l Lane, x []R) Lane {
	const run = 256
	for p, part := range x {
		l = Step[R](Products, l, math.Abs(float64(part)), 1)
		if p%run == run-1 {
			l = Settled[R](Products, l)
		}
	}
	return Settled[R](Products, l)
}
