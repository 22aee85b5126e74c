package vector

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/kernel"
)

const (
	// Lift raises the factors and the vectors of a combination whose terms are tiny, and so its results twice.
	Lift = 0x1p500
	// liftedNormal is the smallest normal number, so raised.
	liftedNormal = 0x1p-22
	// The lesser of tinyCover times a nonzero float and underflowSlack exceeds twice what one term can lose to underflow.
	tinyCover, underflowSlack = 16, 0x1p-1000
)

// closeTerm is a vector times a factor. The assembly knows the layout.
type closeTerm struct {
	hi, lo [2]float64
	bound  [2]float64 // times an entry's magnitude, the charge for its product
	least  [2]float64 // the smaller of |hi| and bound, not counting a zero
	order  [2]uint64  // twice the place in its pair of the entry that is read
	vector unsafe.Pointer
}

func (t *closeTerm) set(f *factor, crossed bool, vector unsafe.Pointer) {
	t.hi, t.lo, t.bound, t.order, t.vector = f.hi, f.lo, f.bound, [2]uint64{0, 2}, vector
	if crossed {
		t.order = [2]uint64{2, 0}
	}
	for i, hi := range f.hi {
		if f.lo[i] != 0 {
			t.bound[i] += 0x1p-51*(math.Abs(f.lo[i])+0x1p-53*math.Abs(hi)) + underflowSlack
		}
		t.least[i] = math.Inf(1)
		if hi != 0 {
			t.least[i] = math.Abs(hi)
		}
		if t.bound[i] != 0 && t.bound[i] < t.least[i] {
			t.least[i] = t.bound[i]
		}
	}
}

// Closely fills what it can of the gaps that Apply has left, and returns what remains of them. It charges only for the
// errors that occur, and so settles ties and exact zeros.
func (c *Combination[R]) Closely(set *kernel.Set, dst, x, y []R, gaps []Gap) []Gap {
	var terms [4]closeTerm
	xTerms := c.form & 3
	for p := range c.terms {
		if p < xTerms {
			terms[p].set(&c.factors[p], p == 1, address(x[:len(dst)]))
		} else {
			terms[p].set(&c.factors[p], p > xTerms, address(y[:len(dst)]))
		}
	}
	var base []R
	if c.form&withBase != 0 {
		base = dst
	}
	form := 2*precision[R]() + c.lifted
	switch {
	case set.HasAVX512():
		closelyAVX512(form, &terms[0], c.terms, address(dst), address(base), c.pairs, unsafe.SliceData(gaps), len(gaps))
	case set.HasAVX2():
		closelyAVX2(form, &terms[0], c.terms, address(dst), address(base), c.pairs, unsafe.SliceData(gaps), len(gaps))
	default:
		closelyGo(terms[:c.terms], dst, base, c.lifted != 0, gaps)
	}
	left := gaps[:0]
	for _, gap := range gaps {
		if gap.Lanes != 0 {
			left = append(left, gap)
		}
	}
	return left
}

// closelyGo takes the gaps of runGo.
func closelyGo[R kernel.Real](terms []closeTerm, dst, base []R, lifted bool, gaps []Gap) {
	for i, gap := range gaps {
		var results [2]R
		j, certain := int(gap.At), true
		places := min(2, len(dst)-j)
		for place := 0; place < places && certain; place++ {
			results[place], certain = closeEntry(terms, len(dst), base, lifted, j+place)
		}
		if certain {
			copy(dst[j:], results[:places])
			gaps[i].Lanes = 0
		}
	}
}

func closeEntry[R kernel.Real](terms []closeTerm, n int, base []R, lifted bool, j int) (rounded R, ok bool) {
	lift := 1.0
	if lifted {
		lift = Lift
	}
	var sum kernel.Triple
	if base != nil {
		sum.Hi = float64(base[j]) * (lift * lift)
	}
	for p := range terms {
		t, i := &terms[p], j&1
		v := lift * float64(unsafe.Slice((*R)(t.vector), n)[j-i+int(t.order[i]/2)])
		product, rest := kernel.TwoProd(t.hi[i], v)
		sum.AbsorbClosely(product, math.FMA(t.lo[i], v, rest))
		v = math.Abs(v)
		sum.Bound += t.bound[i] * v
		if t.least[i]*v < kernel.TinyProduct {
			sum.Bound += min(tinyCover*v, underflowSlack)
		}
	}
	if !lifted {
		return kernel.Round[R](sum)
	}
	// Beside liftedNormal, floats lie as far apart as the raised subnormals do.
	estimate, shift := sum.Hi+sum.Lo, 0.0
	if math.Abs(estimate) < 0x1p60*sum.Bound {
		return 0, false
	}
	if math.Abs(estimate) < liftedNormal {
		shift = math.Copysign(liftedNormal, estimate)
	}
	sum.AbsorbClosely(shift, 0)
	shifted, ok := kernel.Round[float64](sum)
	return R(math.Copysign((shifted-shift)*(1/(Lift*Lift)), estimate)), ok
}
