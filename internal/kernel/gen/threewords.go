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
	b                []string // for even and odd products, where there are registers to spare the loads
}

func (w *writer) threeWordTiles(name string, s shape) {
	w.function(name, w.bytes, []string{
		"a *float64", "aStride int", "b *float64", "k int", "panels int", "c *float64", "cStride int",
		"rowOffset float64", "colNorms *float64", "midRate float64", "errorRate float64",
	})
	t := threeWordTile{w, s, w.vectors(s.vectors), w.vectors(s.vectors), w.vectors(s.vectors), w.vectors(2), w.vectors(5), mem(0, "SP"), nil}
	top, mid, bound, rate := t.free[0], t.free[1], t.free[2], t.free[3]
	if w.isa == zmm {
		t.one, t.b = w.constant(1), w.vectors(2)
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
	vector                           int
	a, b                             string
	product, moved, remainder, below string
}

// pipeline writes some steps. One product is a chain of nine dependent instructions,
// more than a CPU can look past, so each round takes four products one stage on. Two
// additions are FMAs with a factor of one, since some CPUs have separate pipes for the two.
func (t threeWordTile) pipeline(steps int) {
	tops, mids, free := slices.Clone(t.tops), slices.Clone(t.mids), slices.Clone(t.free)
	take := func() (register string) {
		register, free = free[0], free[1:]
		return register
	}
	terms := make([]term, steps*t.shape.vectors)
	for round := range len(terms) + 3 {
		stage := func(lag int, write func(x *term)) {
			if n := round - lag; n >= 0 && n < len(terms) {
				write(&terms[n])
			}
		}
		stage(2, func(x *term) {
			t.op("VSUBPD", mids[x.vector], x.below, x.below)
			if t.b != nil && round%2 == 0 {
				t.op("VFMADD231PD", t.one, x.below, x.remainder) // This levels the pipes.
			} else {
				t.op("VADDPD", x.below, x.remainder, x.remainder)
			}
			t.op("VFMADD231PD", t.one, x.remainder, x.product)
			free = append(free, x.below, x.remainder)
		})
		stage(3, func(x *term) {
			t.op("VFMADD231PD", t.one, x.product, t.lows[x.vector])
			free = append(free, x.product)
		})
		stage(1, func(x *term) {
			x.moved, tops[x.vector], x.remainder = tops[x.vector], take(), take()
			t.op("VADDPD", x.product, x.moved, tops[x.vector])
			t.op("VSUBPD", tops[x.vector], x.moved, x.moved)
			t.op("VADDPD", x.product, x.moved, x.remainder)
		})
		stage(0, func(x *term) {
			step, vector := round/t.shape.vectors, round%t.shape.vectors
			*x = term{vector: vector, a: t.a[step%2], b: t.bEntry(t.shape, vector, step), product: take()}
			if vector == 0 {
				t.op("VBROADCASTSD", t.aEntry(0, step), x.a)
			}
			if t.b != nil {
				t.op("VMOVUPD", x.b, t.b[round%2])
				x.b = t.b[round%2]
			}
			t.op("VMULPD", x.b, x.a, x.product)
		})
		stage(1, func(x *term) {
			t.op("VFMSUB231PD", x.b, x.a, x.product) // now the product's rounding error
			t.op("VFMADD231PD", x.b, x.a, x.moved)
			t.op("VADDPD", mids[x.vector], x.moved, x.moved)
			x.below, mids[x.vector] = mids[x.vector], x.moved
		})
	}
	t.moveAll(slices.Concat(tops, mids), slices.Concat(t.tops, t.mids), t.a[0])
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
