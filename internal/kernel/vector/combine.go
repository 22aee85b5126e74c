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
}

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
// If lifted, which is for tiny results in float64, their factors are Lift times the true ones.
func (c *Combination[R]) Begin(parts int, addsOld, lifted bool) {
	c.terms, c.form, c.pairs, c.lifted = 0, precision[R]()*ofSingles, (parts-1)*0x55, 0
	if lifted {
		c.lifted = 1
	}
	if addsOld {
		c.form |= withBase
	}
}

// Add adds re + im·i times the next vector, or times its conjugate. Real numbers ignore im and conj, and re is a [kernel.Product].
func (c *Combination[R]) Add(re, im kernel.Triple, conj bool) {
	c.form |= withLo
	straight := &c.factors[c.terms]
	straight.set(re, isSingle[R]())
	if c.pairs == 0 {
		if c.terms == 0 && re.Bound == 0 {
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

// AddPlain adds a multiple whose factor has parts that are R's. If it is real, it multiplies each part on its own.
// Apply takes a complex factor for y only if x has one, and with addsOld only one multiple, by a complex factor.
func (c *Combination[R]) AddPlain(re, im float64) {
	c.factors[c.terms].setPlain(re, re)
	if im == 0 {
		c.count(1)
		return
	}
	c.factors[c.terms+1].setPlain(-im, im)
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

// setPlain takes factors of one magnitude. It leaves lo and bound as they are, which is zero in a Combination of such.
func (f *factor) setPlain(even, odd float64) {
	size := 4 * math.Abs(even)
	f.hi[0], f.hi[1], f.size[0], f.size[1] = even, odd, size, size
}

func (f *factor) set(t kernel.Triple, single bool) {
	small := 0x1p50*math.Abs(t.Lo) + 0x1p96*t.Bound
	if single {
		small = 0x1p53 * (math.Abs(t.Lo) + t.Bound)
	}
	size := 4 * (math.Abs(t.Hi) + small)
	f.hi[0], f.lo[0], f.size[0], f.bound[0] = t.Hi, t.Lo, size, t.Bound
	f.hi[1], f.lo[1], f.size[1], f.bound[1] = t.Hi, t.Lo, size, t.Bound
}

func (f *factor) negate(place int) { f.hi[place], f.lo[place] = -f.hi[place], -f.lo[place] }

// Apply sets the entries of dst that it can certify, and lists the others in gaps. It stops where that list is full,
// and returns how far it came. x and y may be dst, and y is ignored if it has no multiple.
func (c *Combination[R]) Apply(set *kernel.Set, dst, x, y []R, gaps []Gap) (done, count int) {
	return c.run(set, c.form, dst, address(x[:len(dst)]), c.second(y, len(dst)), gaps)
}

func (c *Combination[R]) second(y []R, n int) unsafe.Pointer {
	if c.form>>yTermsShift&3 == 0 {
		return nil
	}
	return address(y[:n])
}

// Finish is Apply with the first sums in place of x, which were made at a Rate. gaps must have room for every second place.
func (c *Combination[R]) Finish(set *kernel.Set, dst []R, s *Sums, rate float64, y []R, gaps []Gap) []Gap {
	c.weight = 0x1p96 * rate
	if isSingle[R]() {
		c.weight = 0x1p52 * rate
	}
	_, count := c.run(set, c.form|ofSums, dst, address(s.High[:len(dst):Capacity]), c.second(y, len(dst)), gaps[:(len(dst)+1)/2])
	return gaps[:count]
}

// Rotate is Apply for two results: x becomes h[0]·x + h[1]·y, and y becomes h[2]·x + h[3]·y. A gap holds for both.
func Rotate[R kernel.Real](set *kernel.Set, x, y []R, h *[4]R, lifted bool, gaps []Gap) (done, count int) {
	var c Combination[R]
	c.Begin(1, false, lifted)
	for i, entry := range h {
		factor := c.lift() * float64(entry)
		c.factors[i].setPlain(factor, factor)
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

// runGo takes two places at a time, and leaves both if it cannot certify one.
func (c *Combination[R]) runGo(form int, dst []R, x, y unsafe.Pointer, gaps []Gap) (done, count int) {
	for j := 0; j < len(dst); j += 2 {
		var results [2][2]R // by output and place
		places, certain := min(2, len(dst)-j), true
		for place := range places {
			var in inputs
			load(&in, form, dst, x, y, j+place, c.weight, c.lift())
			var ok bool
			results[0][place], ok = certify[R](&in, c.factors[:in.count], place)
			certain = certain && ok
			if form&rotation != 0 {
				results[1][place], ok = certify[R](&in, c.factors[2:], place)
				certain = certain && ok
			}
		}
		switch {
		case certain:
			for place := range places {
				dst[j+place] = results[0][place]
				if form&rotation != 0 {
					unsafe.Slice((*R)(y), len(dst))[j+place] = results[1][place]
				}
			}
		case count == len(gaps):
			return j, count
		default:
			gaps[count] = Gap{int32(j), 1<<places - 1}
			count++
		}
	}
	return len(dst), count
}

// inputs are the numbers on which one result depends. Only those from Sums have a low word, and a magnitude beyond their own.
type inputs struct {
	base                   float64
	value, low, magnitudes [4]float64
	count                  int
	hasNaN, lifted         bool
}

func load[R kernel.Real](in *inputs, form int, dst []R, x, y unsafe.Pointer, j int, weight, lift float64) {
	in.lifted = lift != 1
	if form&withBase != 0 {
		in.base = float64(dst[j]) * (lift * lift)
		in.hasNaN = in.base != in.base
	}
	add := func(value, low, extra float64) {
		in.value[in.count], in.low[in.count], in.magnitudes[in.count] = value, low, math.Abs(value)+extra
		in.count++
	}
	addEntry := func(from unsafe.Pointer, p int) {
		value := lift * float64(unsafe.Slice((*R)(from), len(dst))[p])
		in.hasNaN = in.hasNaN || value != value
		add(value, 0, 0)
	}
	for term := range form & 3 {
		switch p := j ^ term; {
		case form&ofSums == 0:
			addEntry(x, p)
		case isSingle[R]():
			add((*Sums)(x).High[p], 0, weight*math.Sqrt((*Sums)(x).Low[p]))
		default:
			s := (*Sums)(x)
			add(s.High[p]-s.Offset[p], s.Low[p], weight*s.Offset[p])
		}
	}
	for term := range form >> yTermsShift & 3 {
		addEntry(y, j^term)
	}
}

func certify[R kernel.Real](in *inputs, factors []factor, place int) (result R, ok bool) {
	if in.hasNaN {
		return kernel.Canonical(R(math.NaN())), true
	}
	offset, all := 4*math.Abs(in.base), math.Abs(in.base)
	for p := range factors {
		offset += factors[p].size[place] * in.magnitudes[p]
		all += in.magnitudes[p] + math.Abs(in.low[p])
	}
	if all == 0 {
		return 0, offset == 0
	}
	if isSingle[R]() {
		sum := in.base
		for p := range factors {
			sum = math.FMA(factors[p].hi[place], in.value[p], sum)
		}
		above, below := float32(sum+0x1p-52*offset), float32(sum-0x1p-52*offset)
		return R(above), above == below && math.Float32bits(above) == math.Float32bits(below)
	}
	offset += 0x1p-900
	sum := Lane{High: offset}.Add(in.base, 1)
	for p := range factors {
		f := &factors[p]
		sum = sum.Add(f.hi[place], in.value[p])
		sum.Low += f.lo[place]*in.value[p] + f.hi[place]*in.low[p]
	}
	hi, width := sum.High-offset, 0x1p-96*offset
	above, below := hi+(sum.Low+width), hi+(sum.Low-width)
	if !in.lifted {
		return R(above), above == below
	}
	// This rounds a subnormal result again, which leaves doubt only on a tie.
	lowered := above * (1 / (Lift * Lift))
	return R(lowered), above == below && math.Abs(math.FMA(lowered, Lift*Lift, -above)) != 0x1p-75
}
