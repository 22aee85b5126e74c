package level2

import (
	"math/bits"
	"slices"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/level1"
	"github.com/idem/idem/internal/engine"
	"github.com/idem/idem/internal/kernel"
	"github.com/idem/idem/internal/kernel/vector"
)

// product is y = RN(alpha·a·x + beta·y).
type product[T view.Number] struct {
	rowSums[T]
	alpha, beta T
	x           []T
}

// Multiply sets y to RN(alpha·a·x + beta·y). Neither vector is empty, and they do not overlap. It may change a's band.
func Multiply[T view.Number](o *engine.Options, alpha T, a *Matrix[T], x *level1.Vector[T], beta T, y *level1.Vector[T]) {
	reached := 0 // Later rows lie outside the band.
	switch {
	case alpha == 0:
	case a.Transposed:
		reached = a.places(span{0, a.lines}).to
	default:
		reached = a.crossing(span{0, a.length}).to
	}
	if reached < y.Len {
		rest := y.Range(reached, y.Len)
		level1.Axpby(o.Kernels, 0, &rest, beta, &rest)
	}
	if reached == 0 {
		return
	}
	threads := a.threads(o)
	if a.Structure != General {
		a.dropDiagonal()
	}
	var xRoom, yRoom level1.Scratch
	xs, ys := x.Gather(&xRoom), y.Gather(&yRoom)
	if threads > 1 {
		multiplyOnThreads(o.Kernels, threads, alpha, *a, xs, beta, ys[:reached])
	} else {
		multiplyRange(o.Kernels, alpha, a, xs, beta, ys, span{0, reached})
	}
	y.Scatter(ys)
	xRoom.Release()
	yRoom.Release()
}

func multiplyOnThreads[T view.Number](set *kernel.Set, threads int, alpha T, a Matrix[T], x []T, beta T, y []T) {
	a.share(threads, len(y), func(entries span) { multiplyRange(set, alpha, &a, x, beta, y, entries) })
}

func multiplyRange[T view.Number](set *kernel.Set, alpha T, a *Matrix[T], x []T, beta T, y []T, entries span) {
	var p product[T]
	p.start(set, a)
	p.alpha, p.beta, p.x, p.addsDiagonal = alpha, beta, x, a.Structure != General
	step := vector.Capacity / scalar.Width[T]()
	for from := entries.from; from < entries.to; from += step {
		window := span{from, min(from+step, entries.to)}
		ys := y[window.from:window.to]
		if gaps := p.sumAndFinish(window, ys); len(gaps) > 0 {
			p.fill(ys, gaps)
		}
	}
	p.release()
}

// sumAndFinish takes the first sums of a window, y, and returns the gaps that they leave.
func (p *product[T]) sumAndFinish(window span, y []T) []vector.Gap {
	const headroom, mostAlike, tiny = 16, 4096, 0x1p60 * vector.LeastReach
	var room level1.Scratch
	x, terms, factor := p.x, span{0, len(p.x)}, 1.0
	aSize, xSize := p.likelySizes(window)
	if aSize*xSize < tiny && aSize != 0 && xSize != 0 && (p.beta == 0 || maxAbs(p.set, y) < 1) {
		if raised, power := p.raise(&room, terms, x); power != 0 {
			x, factor = raised, power
		}
	}
	// Long sums are likelier to cancel than to pile up.
	p.begin(window, aSize*(xSize*factor)*float64(headroom*min(p.mostTerms(), mostAlike)))
	p.add(vector.Products, window, terms, x)
	room.Release()
	return p.finish(y, y, factor)
}

// likelySizes guesses how large the factors in a window's sums are, from a few entries of a and x.
func (p *product[T]) likelySizes(window span) (a, x float64) {
	const sample = 64
	if scalar.IsSingle[T]() {
		return 0, 0
	}
	middle := (window.from + window.to) / 2
	if !p.along {
		lines := p.crossing(window)
		middle = (lines.from + lines.to) / 2
	}
	middle = min(middle, p.lines-1)
	// The places nearest the diagonal are the largest in many matrices.
	places := p.places(only(middle))
	from := max(min(middle-sample/2, places.to-sample), places.from)
	a = maxAbs(p.set, p.line(middle, span{from, min(from+sample, places.to)}))
	if p.addsDiagonal {
		a = max(a, scalar.Magnitude(p.diagonal(middle)))
	}
	x = maxAbs(p.set, p.x[:min(len(p.x), 4*sample)])
	if len(p.x) > 4*sample {
		x = max(x, maxAbs(p.set, p.x[len(p.x)-sample:]))
	}
	return a, x
}

// finish sets the entries of dst that the window's sums certify, and returns the gaps. The sums are factor times too large.
func (p *product[T]) finish(dst, y []T, factor float64) []vector.Gap {
	if p.alpha-p.alpha != 0 {
		return p.allGaps(len(dst))
	}
	if scalar.IsSingle[T]() {
		return finish[float32](p, dst, y, factor)
	}
	return finish[float64](p, dst, y, factor)
}

func (p *product[T]) allGaps(entries int) []vector.Gap {
	const lanes = 8
	gaps, parts := p.gaps[:0], entries*scalar.Width[T]()
	for at := 0; at < parts; at += lanes {
		gaps = append(gaps, vector.Gap{At: int32(at), Lanes: 1<<min(lanes, parts-at) - 1})
	}
	return gaps
}

func finish[R kernel.Real, T view.Number](p *product[T], dst, y []T, factor float64) []vector.Gap {
	var c vector.Combination[R]
	lift := 1.0
	if factor != 1 {
		lift = vector.Lift
	}
	c.Begin(scalar.Width[T](), false, factor != 1)
	re, im := scalar.Parts(p.alpha)
	c.AddPlain(re, im, lift*lift/factor)
	if p.beta != 0 {
		re, im = scalar.Parts(p.beta)
		c.AddPlain(re, im, lift)
	}
	return c.Finish(p.set, scalar.Reals[R](dst), &p.Sums, p.rate, scalar.Reals[R](y), p.gaps[:])
}

// entriesIn lists the entries that lie in some gaps.
func (p *product[T]) entriesIn(gaps []vector.Gap, list []int) []int {
	list = list[:0]
	for _, gap := range gaps {
		for lanes := uint(gap.Lanes); lanes != 0; lanes &= lanes - 1 {
			if part := int(gap.At) + bits.TrailingZeros(lanes); part%scalar.Width[T]() == 0 {
				list = append(list, p.first+part/scalar.Width[T]())
			}
		}
	}
	return list
}

// fill sets the entries of the window, y, that its first sums have left open.
func (p *product[T]) fill(y []T, gaps []vector.Gap) {
	p.open = p.entriesIn(gaps, p.open)
	if p.alpha != p.alpha || slices.ContainsFunc(p.open, p.mayNotBeFinite) {
		p.fillNotFinite(y)
	}
	if !scalar.IsSingle[T]() && len(p.open) > 0 {
		p.fillMeasured(y, p.x, 1)
	}
	if !scalar.IsSingle[T]() && slices.ContainsFunc(p.open, p.isTiny) {
		p.fillTiny(y)
	}
	for _, i := range p.open {
		y[i-p.first] = p.exactSum(i, p.x).Finish(p.alpha, p.beta, y[i-p.first])
	}
}

// mayNotBeFinite holds for each entry with a term that is not finite, after its first sum.
func (p *product[T]) mayNotBeFinite(i int) bool {
	high := p.High[p.part(i)]
	return high-high != 0
}

// eachRun takes the open entries in runs, since their neighbours come almost free.
func (p *product[T]) eachRun(take func(run span)) {
	const near = 32
	run := only(p.open[0])
	for _, i := range p.open[1:] {
		if i-run.to > near {
			take(run)
			run.from = i
		}
		run.to = i + 1
	}
	take(run)
}

// settle replaces each open entry of y for which result has a value.
func (p *product[T]) settle(y []T, result func(i int, old T) (T, bool)) {
	left := p.open[:0]
	for _, i := range p.open {
		if value, ok := result(i, y[i-p.first]); ok {
			y[i-p.first] = value
		} else {
			left = append(left, i)
		}
	}
	p.open = left
}

// fillMeasured sums the open entries again with an x that is factor times too large.
func (p *product[T]) fillMeasured(y, x []T, factor float64) {
	var room level1.Scratch
	results := level1.Take[T](&room, len(y))
	p.eachRun(func(run span) { p.remeasure(run, span{0, len(x)}, x, false) })
	p.left = p.entriesIn(p.finish(results, y, factor), p.left)
	left := p.left
	p.settle(y, func(i int, _ T) (T, bool) {
		for len(left) > 0 && left[0] < i {
			left = left[1:]
		}
		return results[i-p.first], len(left) == 0 || left[0] != i
	})
	room.Release()
}

// fillNotFinite needs only the signs of the other numbers, since a finite one cannot change such a sum.
func (p *product[T]) fillNotFinite(y []T) {
	if !scalar.IsSingle[T]() {
		p.eachRun(func(run span) { p.findNotFinite(run, span{0, len(p.x)}, p.x) })
	}
	alpha, beta := scalar.Signs(p.alpha), scalar.Signs(p.beta)
	p.settle(y, func(i int, old T) (T, bool) {
		sum, ok := p.notFiniteSum(i)
		ok = ok || alpha != alpha
		sum = scalar.Scale(alpha, sum)
		if beta != 0 {
			sum += scalar.Scale(beta, scalar.Signs(old))
		}
		return scalar.Canonical(sum), ok
	})
}

func (p *product[T]) fillTiny(y []T) {
	var room level1.Scratch
	if raised, factor := p.raise(&room, span{0, len(p.x)}, p.x); factor != 0 {
		p.fillMeasured(y, raised, factor)
	}
	room.Release()
}

// MultiplyInPlace sets x, which is not empty, to RN(a·x).
func MultiplyInPlace[T view.Number](o *engine.Options, a *Matrix[T], x *level1.Vector[T]) {
	var room level1.Scratch
	var old level1.Vector[T]
	old.Data, old.Len, old.Stride = level1.Take[T](&room, x.Len), x.Len, 1
	level1.Copy(x, &old)
	Multiply(o, 1, a, &old, 0, x)
	room.Release()
}
