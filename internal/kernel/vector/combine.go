package vector

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/kernel"
)

// The bits of a form. Each of the two vectors has 0, 1 or 2 terms, of which a second is crossed.
const yTermsShift, withBase, withLo, ofSums, rotation, ofSingles = 2, 1 << 4, 1 << 5, 1 << 6, 1 << 7, 1 << 8

// factor multiplies the even and the odd places of a vector. The assembly knows the layout.
type factor struct {
	hi, lo [2]float64
	size   [2]float64 // four times a magnitude that covers hi, and the errors of lo and bound
	bound  [2]float64
	// The products with multiples of the last place of coarseness times the offset lose nothing in a sum from that offset.
	coarseness [2]float64
	// sign makes of an infinity what the factor does, and no infinity of a finite number unless the factor does.
	sign [2]float64
}

// The coarseness of a factor is one of these over its lowest set bit.
const baseCoarseness, singleBaseCoarseness = 0x1p-49, 1

// Combination is a formula for each entry of a result: a multiple of x, perhaps one of y, and perhaps the entry's own
// old value, all rounded once. Begin it, and then Add the multiples.
type Combination[R kernel.Real] struct {
	factors [4]factor
	terms   int
	form    int
	pairs   int // the even bits, if the numbers are complex
	lifted  int // 1 if the factors are
	weight  float64
}

// A Gap is some places that a kernel has left as they were: At + i, for each bit i of Lanes.
// It never holds only one part of a complex number.
type Gap struct{ At, Lanes int32 }

// MostCombined is the longest vector for which a kernel may list gaps.
const MostCombined = 1 << 30

// Begin starts a formula on numbers of so many parts. Its multiples come all from Add, which needs addsOld, or all from AddPlain.
// If lifted, which is for tiny results in float64, it works on Lift² times the true terms, and raises each vector by Lift.
func (c *Combination[R]) Begin(parts int, addsOld, lifted bool) {
	c.terms, c.form, c.pairs, c.lifted = 0, precision[R]()*ofSingles, (parts-1)*0x55, 0
	if lifted {
		c.lifted = 1
	}
	if addsOld {
		c.form |= withBase
	}
}

// A Part is the real or the imaginary part of a factor, raised if its Combination is lifted.
type Part struct {
	kernel.Triple
	// Sign times a number is infinite or NaN just as the true term is, but for overflow. It matters only where gaps are listed.
	Sign float64
}

// Add adds re + im·i times the next vector, or times its conjugate. Real numbers ignore im and conj, and re is a [kernel.Product].
func (c *Combination[R]) Add(re, im Part, conj bool) {
	c.form |= withLo
	straight := &c.factors[c.terms]
	straight.set(re, isSingle[R]())
	if c.pairs == 0 {
		if c.terms == 0 && re.Bound == 0 && c.lifted == 0 {
			c.form &^= withLo // A lone exact factor has a form of its own.
		}
		c.count(1)
		return
	}
	crossed := &c.factors[c.terms+1]
	crossed.set(im, isSingle[R]())
	if conj {
		straight.negate(1)
	} else {
		crossed.negate(0)
	}
	c.count(2)
}

// AddPlain adds a multiple whose factor has parts that are R's, and raises that by lift. If it is real, it multiplies each part on its own.
// Apply takes a complex factor for y only if x has one, and with addsOld only one multiple, by a complex factor.
func (c *Combination[R]) AddPlain(re, im, lift float64) {
	c.factors[c.terms].setPlain(re, re, lift)
	if im == 0 {
		c.count(1)
		return
	}
	c.factors[c.terms+1].setPlain(-im, im, lift)
	c.count(2)
}

func (c *Combination[R]) count(terms int) {
	if c.terms == 0 {
		c.form |= terms
	} else {
		c.form |= terms << yTermsShift
	}
	c.terms += terms
}

var unknownCoarseness = math.Inf(1)

// setPlain takes factors of one magnitude. It leaves lo and bound as they are, which is zero in a Combination of such.
func (f *factor) setPlain(even, odd, lift float64) {
	size := 4 * math.Abs(lift*even)
	f.hi[0], f.hi[1], f.size[0], f.size[1] = lift*even, lift*odd, size, size
	f.coarseness[0], f.coarseness[1], f.sign[0], f.sign[1] = unknownCoarseness, unknownCoarseness, even, odd
}

func (f *factor) set(t Part, single bool) {
	small := 0x1p50*math.Abs(t.Lo) + 0x1p96*t.Bound
	if single {
		small = 0x1p53 * (math.Abs(t.Lo) + t.Bound)
	}
	size := 4 * (math.Abs(t.Hi) + small)
	f.hi[0], f.lo[0], f.size[0], f.bound[0], f.coarseness[0], f.sign[0] = t.Hi, t.Lo, size, t.Bound, unknownCoarseness, t.Sign
	f.hi[1], f.lo[1], f.size[1], f.bound[1], f.coarseness[1], f.sign[1] = t.Hi, t.Lo, size, t.Bound, unknownCoarseness, t.Sign
}

func (f *factor) negate(place int) {
	f.hi[place], f.lo[place], f.sign[place] = -f.hi[place], -f.lo[place], -f.sign[place]
}

// Harmless times a finite number is finite, also added to a few such products and to any finite number.
const Harmless = 0x1p-100

// prepare works out what ties and infinities need of the first few factors.
func (c *Combination[R]) prepare(factors int) {
	for i := range factors {
		f := &c.factors[i]
		f.sign[0], f.sign[1] = kernel.Sign(f.sign[0], Harmless), kernel.Sign(f.sign[1], Harmless)
		if f.bound[0] != 0 || f.size[0]-f.size[0] != 0 || isSingle[R]() && f.lo[0] != 0 {
			continue
		}
		coarseness := coarsenessOfBase[R]() / min(lowestBit(f.hi[0]), lowestBit(f.lo[0]))
		f.coarseness[0], f.coarseness[1] = coarseness, coarseness
	}
}

func coarsenessOfBase[R kernel.Real]() float64 {
	if isSingle[R]() {
		return singleBaseCoarseness
	}
	return baseCoarseness
}

// lowestBit returns the largest power of two that divides a finite x, which for zero is +∞.
func lowestBit(x float64) float64 {
	const fraction = 1<<52 - 1
	switch word := math.Float64bits(math.Abs(x)); {
	case word == 0:
		return math.Inf(1)
	case word&fraction == 0:
		return math.Abs(x)
	default:
		return math.Abs(x) - math.Float64frombits(word&(word-1))
	}
}

// Apply sets the entries of dst that it can certify, and lists the others in gaps. It stops where that list is full,
// and returns how far it came. With no list it stops at ties and infinities too. x and y may be dst, and y is ignored if it has no multiple.
func (c *Combination[R]) Apply(set *kernel.Set, dst, x, y []R, gaps []Gap) (done, count int) {
	if len(gaps) > 0 {
		c.prepare(c.terms)
	}
	return c.run(set, c.form, dst, address(x[:len(dst)]), c.second(y, len(dst)), gaps)
}

func (c *Combination[R]) second(y []R, n int) unsafe.Pointer {
	if c.form>>yTermsShift&3 == 0 {
		return nil
	}
	return address(y[:n])
}

// Finish is Apply with the first sums in place of x, which were made at a Rate. It does not raise them, and their factor is finite.
// gaps must have room for every second place.
func (c *Combination[R]) Finish(set *kernel.Set, dst []R, s *Sums, rate float64, y []R, gaps []Gap) []Gap {
	c.weight = 0x1p96 * rate
	if isSingle[R]() {
		c.weight = 0x1p52 * rate
	}
	c.prepare(c.terms)
	_, count := c.run(set, c.form|ofSums, dst, address(s.High[:len(dst):Capacity]), c.second(y, len(dst)), gaps[:(len(dst)+1)/2])
	return gaps[:count]
}

// Rotate is Apply for two results: x becomes h[0]·x + h[1]·y, and y becomes h[2]·x + h[3]·y. A gap holds for both.
func Rotate[R kernel.Real](set *kernel.Set, x, y []R, h *[4]R, lifted bool, gaps []Gap) (done, count int) {
	var c Combination[R]
	c.Begin(1, false, lifted)
	for i, entry := range h {
		c.factors[i].setPlain(float64(entry), float64(entry), c.lift())
	}
	if len(gaps) > 0 {
		c.prepare(len(h))
		for term := range 2 { // One test serves both results.
			coarseness := max(c.factors[term].coarseness[0], c.factors[2+term].coarseness[0])
			c.factors[term].coarseness = [2]float64{coarseness, coarseness}
		}
	}
	return c.run(set, c.form|rotation|1<<yTermsShift|1, x, address(x), address(y[:len(x)]), gaps)
}

func (c *Combination[R]) lift() float64 {
	if c.lifted != 0 {
		return Lift
	}
	return 1
}

func (c *Combination[R]) run(set *kernel.Set, form int, dst []R, x, y unsafe.Pointer, gaps []Gap) (done, count int) {
	switch {
	case set.HasAVX512():
		return combineAVX512(form, &c.factors, address(dst), x, y, len(dst), c.weight, c.lifted, c.pairs, unsafe.SliceData(gaps), len(gaps))
	case set.HasAVX2():
		return combineAVX2(form, &c.factors, address(dst), x, y, len(dst), c.weight, c.lifted, c.pairs, unsafe.SliceData(gaps), len(gaps))
	}
	return c.runGo(form, dst, x, y, gaps)
}
