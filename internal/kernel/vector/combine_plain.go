package vector

import (
	"math"
	"unsafe"

	"github.com/idem/idem/internal/kernel"
)

// runGo takes two places at a time, and leaves both if it cannot certify one.
func (c *Combination[R]) runGo(form int, dst []R, x, y unsafe.Pointer, gaps []Gap) (done, count int) {
	for j := 0; j < len(dst); j += 2 {
		var results [2][2]R // by output and place
		places, certain := min(2, len(dst)-j), true
		for place := range places {
			var in inputs
			load(&in, form, dst, x, y, j+place, c.weight)
			in.lift, in.prepared = c.lift(), len(gaps) > 0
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

// inputs are the numbers on which one result depends. Only those from Sums, which come first, have a low word and a magnitude beyond their own.
type inputs struct {
	base, lift         float64
	value, low, excess [4]float64
	count, sums        int
	prepared           bool
}

func load[R kernel.Real](in *inputs, form int, dst []R, x, y unsafe.Pointer, j int, weight float64) {
	if form&withBase != 0 {
		in.base = float64(dst[j])
	}
	add := func(value, low, excess float64) {
		in.value[in.count], in.low[in.count], in.excess[in.count] = value, low, excess
		in.count++
	}
	addEntry := func(from unsafe.Pointer, p int) { add(float64(unsafe.Slice((*R)(from), len(dst))[p]), 0, 0) }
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
	if form&ofSums != 0 {
		in.sums = in.count
	}
	for term := range form >> yTermsShift & 3 {
		addEntry(y, j^term)
	}
}

func certify[R kernel.Real](in *inputs, factors []factor, place int) (result R, ok bool) {
	base, value := in.base*(in.lift*in.lift), in.value
	offset := 4 * math.Abs(base)
	for p := range factors {
		if p >= in.sums {
			value[p] *= in.lift
		}
		offset += factors[p].size[place] * (math.Abs(value[p]) + in.excess[p])
	}
	sum := Lane{High: base}
	if isSingle[R]() {
		for p := range factors {
			sum.High = math.FMA(factors[p].hi[place], value[p], sum.High)
		}
	} else {
		offset += 0x1p-900
		sum = Lane{High: offset}.Add(base, 1)
		for p := range factors {
			f := &factors[p]
			sum = sum.Add(f.hi[place], value[p])
			sum.Low += f.lo[place]*value[p] + f.hi[place]*in.low[p]
		}
		sum.High -= offset
	}
	result, ok = roundEnds[R](sum, offset, in.lift != 1)
	if ok {
		return result, true
	}
	exact := isMultiple(base, offset*coarsenessOfBase[R]())
	for p := range factors {
		exact = exact && in.excess[p] == 0 && isMultiple(value[p], offset*factors[p].coarseness[place])
	}
	if exact {
		result, ok = roundEnds[R](sum, 0, in.lift != 1)
	}
	if ok || !in.prepared {
		return result, ok
	}
	return notFinite[R](in, factors, place)
}

// isMultiple reports whether x is 0 or a multiple of the last place of coarse.
func isMultiple(x, coarse float64) bool {
	part := min(math.Abs(x), coarse)
	return x == 0 || (part+coarse)-coarse == part
}

// roundEnds rounds a sum whose error is that of an offset, or none for 0.
func roundEnds[R kernel.Real](sum Lane, offset float64, lifted bool) (result R, ok bool) {
	hi, lo := sum.High+0, sum.Low
	if isSingle[R]() {
		above, below := float32(hi+0x1p-52*offset), float32(hi-0x1p-52*offset)
		return R(above), above == below && math.Float32bits(above) == math.Float32bits(below)
	}
	width := 0x1p-96 * offset
	if !lifted {
		above := hi + (lo + width)
		return R(above), above == hi+(lo-width)
	}
	const raised = Lift * Lift
	lowered := float64(hi * (1 / raised))
	lo += math.FMA(lowered, -raised, hi)
	width += 0x1p-51 * math.Abs(lo)
	above, below := math.FMA(lo+width, 1/raised, lowered), math.FMA(lo-width, 1/raised, lowered)
	return R(above), above == below && math.Float64bits(above) == math.Float64bits(below)
}

// notFinite sums with the factors' signs. A sum from an offset tells nothing of infinities, so beside one only a NaN counts.
func notFinite[R kernel.Real](in *inputs, factors []factor, place int) (result R, ok bool) {
	total, first := in.base, 0
	if !isSingle[R]() {
		first = in.sums
	}
	for p := first; p < len(factors); p++ {
		total += factors[p].sign[place] * in.value[p]
	}
	return kernel.Canonical(R(total)), total != total || first == 0 && total-total != 0
}
