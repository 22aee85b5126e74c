package main

import (
	"math"
	"slices"
)

// threeWordTile holds the registers of the kernel that follows kernel.threeWordStep.
type threeWordTile struct {
	*writer
	shape
	tops, mids, lows []string // by vector
	a                []string // for even and odd steps
	free             []string
	one              string
}

func (w *writer) threeWordTiles(name string, s shape) {
	w.function(name, w.bytes, []string{
		"a *float64", "aStride int", "b *float64", "k int", "panels int", "c *float64", "cStride int",
		"rowOffset float64", "colNorms *float64", "midRate float64", "errorRate float64",
	})
	t := threeWordTile{w, s, w.vectors(s.vectors), w.vectors(s.vectors), w.vectors(s.vectors), w.vectors(2), w.vectors(5), mem(0, "SP")}
	top, mid, bound, rate := t.free[0], t.free[1], t.free[2], t.free[3]
	if w.isa == zmm {
		t.one = w.constant(1)
		t.free = append(t.free, w.vectors(w.registers-w.taken)...)
	} else {
		w.op("VMOVUPD", w.fill(top, math.Float64bits(1)), t.one)
	}
	offsets := func(v int, top, mid string) {
		w.op("VBROADCASTSD", w.args["rowOffset"], top)
		w.op("VMULPD", mem(v*w.bytes, colNorms), top, top)
		w.op("VBROADCASTSD", w.args["midRate"], mid)
		w.op("VMULPD", top, mid, mid)
	}
	w.load("colNorms", colNorms)
	w.eachPanel(s, func() {
		for v, low := range t.lows {
			offsets(v, t.tops[v], t.mids[v])
			w.op("VXORPD", low, low, low)
		}
		w.eachStep(s, func(p int, unrolled bool) {
			if !unrolled {
				t.pipeline(1)
			} else if p == 0 {
				t.pipeline(w.unroll())
			}
		})
		w.op("LEAQ", strided(0, cTile, cStride, 2), cRow)
		for v, low := range t.lows {
			offsets(v, top, mid)
			w.op("VSUBPD", top, t.tops[v], t.tops[v])
			w.op("VSUBPD", mid, t.mids[v], t.mids[v])
			w.op("VMINPD", top, w.fill(bound, math.Float64bits(underflowSlack)), bound)
			w.op("VBROADCASTSD", w.args["errorRate"], rate)
			w.op("VFMADD231PD", rate, mid, bound)
			for n, word := range []string{t.mids[v], low, bound, t.tops[v]} {
				w.op("VMOVUPD", word, strided(v*w.bytes, []string{cTile, cRow}[n/2], cStride, n%2))
			}
		}
		w.op("ADDQ", imm(s.vectors*w.bytes), colNorms)
	})
	w.ret()
}

// term is the registers of one product on its way through the pipeline.
type term struct {
	number, vector                             int
	a, b                                       string
	product, top, moved, remainder, mid, below string
}

// The operations on a term.
const (
	multiply = iota
	addToTop
	findMove
	findRemainder
	findProductError
	findStepError
	addToMid
	findMidMove
	joinRemainders
	joinErrors
	addToLow
)

// An addition may be an FMA with a factor of one, since some CPUs have separate pipes for the two.
const asAddition, asFMA, asFMAOnEvenTerms = 0, 3, 1

// A slot takes one operation, for the term that began so many rounds before.
type slot struct{ operation, lag, pipes int }

// One product is a chain of nine dependent instructions, more than a CPU can look past, so each round takes several
// products one stage on. AVX-512 has the registers for more stages. Its order is the fastest that a search found on Zen 5.
var (
	shortPipeline = []slot{
		{findMidMove, 2, asAddition}, {joinRemainders, 2, asAddition}, {joinErrors, 2, asFMA}, {addToLow, 3, asFMA},
		{addToTop, 1, asAddition}, {findMove, 1, asAddition}, {findRemainder, 1, asAddition}, {multiply, 0, asFMA},
		{findProductError, 1, asFMA}, {findStepError, 1, asFMA}, {addToMid, 1, asAddition},
	}
	longPipeline = []slot{
		{findMidMove, 6, asAddition}, {addToTop, 1, asAddition}, {multiply, 0, asFMA}, {findMove, 2, asAddition},
		{joinRemainders, 6, asFMA}, {findRemainder, 3, asAddition}, {findProductError, 3, asFMA}, {joinErrors, 6, asFMAOnEvenTerms},
		{addToMid, 5, asAddition}, {findStepError, 3, asFMA}, {addToLow, 6, asFMA},
	}
)

// pipeline writes some steps.
func (t threeWordTile) pipeline(steps int) {
	slots, ends := shortPipeline, slices.Concat(t.tops, t.mids)
	if t.isa == zmm {
		slots = longPipeline
	}
	t.tops, t.mids, t.free = slices.Clone(t.tops), slices.Clone(t.mids), slices.Clone(t.free)
	terms := make([]term, steps*t.shape.vectors)
	longest := slices.MaxFunc(slots, func(a, b slot) int { return a.lag - b.lag }).lag
	for round := range len(terms) + longest {
		for _, s := range slots {
			if n := round - s.lag; n >= 0 && n < len(terms) {
				terms[n].number = n
				t.operate(s, &terms[n])
			}
		}
	}
	t.moveAll(slices.Concat(t.tops, t.mids), ends, t.a[0])
}

func (t *threeWordTile) take() (register string) {
	register, t.free = t.free[0], t.free[1:]
	return register
}

func (t *threeWordTile) operate(s slot, x *term) {
	add := func(addend, sum string) {
		if s.pipes>>(x.number%2)&1 != 0 {
			t.op("VFMADD231PD", t.one, addend, sum)
		} else {
			t.op("VADDPD", addend, sum, sum)
		}
		t.free = append(t.free, addend)
	}
	switch s.operation {
	case multiply:
		t.begin(x)
	case addToTop:
		x.moved, x.top = t.tops[x.vector], t.take()
		t.op("VADDPD", x.product, x.moved, x.top)
		t.tops[x.vector] = x.top
	case findMove:
		t.op("VSUBPD", x.top, x.moved, x.moved)
	case findRemainder:
		x.remainder = t.take()
		t.op("VADDPD", x.product, x.moved, x.remainder)
	case findProductError:
		t.op("VFMSUB231PD", x.b, x.a, x.product)
	case findStepError:
		t.op("VFMADD231PD", x.b, x.a, x.moved)
		if t.isa == zmm {
			t.free = append(t.free, x.b)
		}
	case addToMid:
		x.below, x.mid = t.mids[x.vector], x.moved
		t.op("VADDPD", x.below, x.mid, x.mid)
		t.mids[x.vector] = x.mid
	case findMidMove:
		t.op("VSUBPD", x.mid, x.below, x.below)
	case joinRemainders:
		add(x.below, x.remainder)
	case joinErrors:
		add(x.remainder, x.product)
	case addToLow:
		add(x.product, t.lows[x.vector])
	}
}

// begin multiplies. AVX-512 keeps b in a register, which spares two loads.
func (t *threeWordTile) begin(x *term) {
	step := x.number / t.shape.vectors
	x.vector = x.number % t.shape.vectors
	x.a, x.b = t.a[step%2], t.bEntry(t.shape, x.vector, step)
	if x.vector == 0 {
		t.op("VBROADCASTSD", t.aEntry(0, step), x.a)
	}
	if t.isa == zmm {
		address := x.b
		x.b = t.take()
		t.op("VMOVUPD", address, x.b)
	}
	x.product = t.take()
	t.op("VMULPD", x.b, x.a, x.product)
}

// moveAll moves each register of from to its place in to, through spare where they form a cycle.
func (w *writer) moveAll(from, to []string, spare string) {
	for !slices.Equal(from, to) {
		blocked := -1
		progress := false
		for i := range from {
			switch {
			case from[i] == to[i]:
			case slices.Contains(from, to[i]):
				blocked = i
			default:
				w.op("VMOVAPD", from[i], to[i])
				from[i], progress = to[i], true
			}
		}
		if !progress {
			w.op("VMOVAPD", from[blocked], spare)
			from[blocked] = spare
		}
	}
}
