package gpu

import (
	"unsafe"

	"github.com/idem/idem/internal/engine/gpu/cuda"
	"github.com/idem/idem/internal/engine/ozaki"
)

// linePlan is Plan in kernels.cu.
type linePlan struct {
	slices, _   int32
	_, nonzeros [ozaki.MaxSlices]int32
}

const planSize = int(unsafe.Sizeof(linePlan{}) / 8)

// pitchFor keeps every vector on the 16 bytes that cuSPARSE wants.
func pitchFor(length int) int { return roundUp(length, 2) }

// A stack is the slices of some lines: slice 0 of each, then slice 1, and so on.
type stack struct {
	lines
	k, kept       int
	plans, digits cuda.Address
	// These are known once it is cut.
	known  []linePlan
	slices int
}

func newStack(room *arena, m lines, k, kept int) *stack {
	most := ozaki.MaxSlices
	if kept > 0 {
		most = kept
	}
	return &stack{lines: m, k: k, kept: kept, plans: room.take(planSize * m.count), digits: room.take(most * m.count * pitchFor(k))}
}

// cut waits for the plans, since they decide what is launched next.
func (s *stack) cut(l *lane) {
	l.launch("planLines", groupsFor(s.count), s.address, s.plans, whole(s.count), whole(s.k), whole(ozaki.DigitBits(s.k)), whole(s.kept))
	s.known = make([]linePlan, s.count)
	download(l, s.known, s.plans)
	l.wait()
	for _, plan := range s.known {
		s.slices = max(s.slices, int(plan.slices))
	}
	l.launch("cut", threadsFor(s.count*s.k), s.address, s.plans, s.digits, whole(s.count), whole(s.k), whole(pitchFor(s.k)), whole(s.slices))
}

// at returns the digits of one slice, from a line on.
func (s *stack) at(slice, line int) cuda.Address {
	return after(s.digits, (slice*s.count+line)*pitchFor(s.k))
}

// A sliceTile multiplies some rows by a strip, a few columns at a time.
type sliceTile struct {
	*lane
	*Product
	a, b *stack
	compressed
	// products has a column-major block for each pair of slices.
	products   cuda.Address
	left, cols int
}

func bySlices(p *Product) scheme {
	const usualPairs, mostPairs = 16, ozaki.MaxSlices * ozaki.MaxSlices
	k, kept := p.A.Cols, p.Accuracy.SlicesFor(p.A.Cols)
	return func(room *arena, b lines) strip {
		columns := newStack(room, b, k, kept)
		return strip{columns.cut, func(room *arena, a lines, out cuda.Address) func(*lane) {
			vectors := max(usualPairs*b.count, mostPairs)
			t := sliceTile{
				Product: p, a: newStack(room, a, k, kept), b: columns,
				compressed: newCompressed(room, a.count, k), products: room.take(vectors * pitchFor(a.count)),
			}
			return func(l *lane) {
				t.lane = l
				t.a.cut(l)
				width := vectors / max(1, t.a.slices*t.b.slices)
				for t.left = 0; t.left < b.count; t.left += width {
					t.cols = min(width, b.count-t.left)
					t.multiply()
					t.finishInto(out)
				}
			}
		}}
	}
}

func (t *sliceTile) pitch() int { return pitchFor(t.a.count) }

func (t *sliceTile) product(s, u int) cuda.Address {
	return after(t.products, (s*t.b.slices+u)*t.cols*t.pitch())
}

// multiply forms the products of slices. They are integers of at most 2^53 throughout, so no order of summation rounds.
func (t *sliceTile) multiply() {
	for s := range t.a.slices {
		partners := t.b.slices
		if t.a.kept > 0 {
			partners = min(partners, t.a.kept-s)
		}
		if partners > 0 && !t.multiplySparse(s, partners) {
			t.multiplyDense(s, partners)
		}
	}
}

func (t *sliceTile) multiplyDense(s, partners int) {
	m, n, k, lineLD, productLD := int32(t.a.count), int32(t.cols), int32(t.a.k), int32(pitchFor(t.a.k)), int32(t.pitch())
	one, zero := new(1.0), new(0.0)
	if t.Variant != ozaki.GPUDense {
		t.Gemms(t.blas, cuda.Transposed, cuda.Plain, m, n, k, one, t.a.at(s, 0), lineLD, 0,
			t.b.at(0, t.left), lineLD, int64(t.b.count)*int64(lineLD), zero, t.product(s, 0), productLD, int64(n)*int64(productLD), int32(partners))
		return
	}
	for u := range partners {
		t.Gemm(t.blas, cuda.Transposed, cuda.Plain, m, n, k, one, t.a.at(s, 0), lineLD, t.b.at(u, t.left), lineLD, zero, t.product(s, u), productLD)
	}
}

func (t *sliceTile) finishInto(out cuda.Address) {
	t.launch("finishSlices", threadsFor(t.a.count*t.cols), t.products, t.a.plans, after(t.b.plans, planSize*t.left), after(out, t.left),
		whole(t.a.count), whole(t.cols), whole(t.pitch()), whole(t.b.count), whole(t.b.slices), whole(t.a.kept), number(t.Alpha), number(t.Beta))
}
