package gpu

import (
	"math"
	"sync/atomic"

	"github.com/idem/idem/internal/engine/gpu/cuda"
	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/kernel"
)

// Product is that of package ozaki, with at least one entry. Exact finishes the entries that the GPU leaves open.
type Product = ozaki.Product

func tilingOf(h Host, p *Product, s scheme) tiling {
	t := tiling{Host: h, scheme: s, a: p.A, b: p.B, words: 1}
	if p.Beta != 0 {
		t.start = p.C
	}
	return t
}

// Chain does p in ordered arithmetic.
func (c *Device) Chain(h Host, p Product) {
	t := tilingOf(h, &p, chains(&p))
	t.collect = func(b Block, result matrix) {
		h.Copy(p.C.Sub(b.Top, b.Left, b.Rows, b.Cols), result)
		h.Progress(b.Rows * b.Cols * p.A.Cols)
	}
	c.run(t)
}

func chains(p *Product) scheme {
	const side = 128
	return func(_ *arena, b lines) strip {
		return strip{tile: func(_ *arena, a lines, out cuda.Address) func(*lane) {
			return func(l *lane) {
				l.launch("chains", grid{pieces(b.count, side), pieces(a.count, side)},
					a.address, b.address, out, whole(a.count), whole(b.count), whole(p.A.Cols), number(p.Alpha), number(p.Beta))
			}
		}}
	}
}

// Words sets lines of triples to the sums of a·b.
func (c *Device) Words(h Host, words, a, b matrix) {
	const per = kernel.TripleWords
	c.run(tiling{Host: h, scheme: triples(a.Cols), a: a, b: b, words: per, collect: func(b Block, result matrix) {
		h.Copy(words.Sub(per*b.Top, b.Left, per*b.Rows, b.Cols), result)
		h.Progress(b.Rows * b.Cols * a.Cols)
	}})
}

// triples is the certified kernel, which takes a stretch of the k terms at a time.
func triples(k int) scheme {
	const stretch, rows, cols = 512, 128, 64
	measure := func(l *lane, m lines, from int, norms cuda.Address) {
		l.launch("norms", groupsFor(m.count), after(m.address, from), norms, whole(m.count), whole(k), whole(min(stretch, k-from)))
	}
	return func(room *arena, b lines) strip {
		allNorms := room.take(pieces(k, stretch) * b.count)
		colNorms := func(from int) cuda.Address { return after(allNorms, from/stretch*b.count) }
		return strip{
			prepare: func(l *lane) {
				for from := 0; from < k; from += stretch {
					measure(l, b, from, colNorms(from))
				}
			},
			tile: func(room *arena, a lines, words cuda.Address) func(*lane) {
				rowNorms := room.take(a.count)
				return func(l *lane) {
					for from := 0; from < k; from += stretch {
						terms := min(stretch, k-from)
						measure(l, a, from, rowNorms)
						l.launch("certified", grid{pieces(b.count, cols), pieces(a.count, rows)},
							after(a.address, from), after(b.address, from), words, rowNorms, colNorms(from),
							whole(a.count), whole(b.count), whole(k), whole(terms), number(kernel.ErrorRate(terms)), truth(from == 0))
					}
				}
			},
		}
	}
}

// certified finishes the triples on the GPU.
func certified(p *Product) scheme {
	return func(room *arena, b lines) strip {
		sums := triples(p.A.Cols)(room, b)
		return strip{sums.prepare, func(room *arena, a lines, out cuda.Address) func(*lane) {
			words := room.take(kernel.TripleWords * a.count * b.count)
			sum := sums.tile(room, a, words)
			return func(l *lane) {
				sum(l)
				l.launch("finishWords", threadsFor(a.count*b.count), words, out, whole(a.count), whole(b.count), number(p.Alpha), number(p.Beta))
			}
		}}
	}
}

// Certify does p by the certified kernel, and counts the entries that the GPU settled. It leaves as they
// were, and returns, the blocks in which more than a given share of the entries are open.
func (c *Device) Certify(h Host, p Product, mostOpen float64) (settled int64, hard []Block) {
	return c.runExactly(h, &p, certified(&p), mostOpen)
}

// Slice does p by its variant, which is one for the GPU, and counts the entries that the GPU settled.
func (c *Device) Slice(h Host, p Product) (settled int64) {
	settled, _ = c.runExactly(h, &p, bySlices(&p), 1)
	return settled
}

// isOpen knows leftOpen of kernels.cu.
func isOpen(x float64) bool { return math.Float64bits(x) == math.MaxUint64 }

func (c *Device) runExactly(h Host, p *Product, s scheme, mostOpen float64) (settled int64, hard []Block) {
	t := tilingOf(h, p, s)
	t.collect = func(b Block, result matrix) {
		var open atomic.Int64
		h.eachOpen(result, 1+(1<<15)/b.Cols, func(int, int, int) { open.Add(1) })
		if float64(open.Load()) > mostOpen*float64(b.Rows*b.Cols) {
			hard = append(hard, b)
			return
		}
		target := p.C.Sub(b.Top, b.Left, b.Rows, b.Cols)
		if open.Load() > 0 {
			h.eachOpen(result, 1, func(worker, i, j int) {
				var old float64
				if p.Beta != 0 {
					old = target.At(i, j)
				}
				result.Set(i, j, p.Exact(worker, b.Top+i, b.Left+j, old))
			})
		}
		h.Copy(target, result)
		settled += int64(b.Rows*b.Cols) - open.Load()
		h.Progress(b.Rows * b.Cols * p.A.Cols)
	}
	c.run(t)
	return settled, hard
}

// eachOpen shares the rows among the threads, so many at a time.
func (h Host) eachOpen(result matrix, grain int, visit func(worker, i, j int)) {
	h.Team.ForRanges(result.Rows, grain, func(worker, from, to int) {
		for i := from; i < to; i++ {
			for j, x := range result.Row(i) {
				if isOpen(x) {
					visit(worker, i, j)
				}
			}
		}
		h.Progress(0)
	})
}
