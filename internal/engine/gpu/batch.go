package gpu

import (
	"slices"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/kernel"
)

// largestMember bounds the entries in the operands of a member that gets a thread for each entry of its result.
const largestMember = 3 * 128 * 128

// TakesBatch reports whether the members of a batch are small enough for [Device.Batch], and have terms.
func (c *Device) TakesBatch(p *kernel.SmallProduct[float64]) bool {
	return min(p.C.Rows, p.C.Cols, p.A.Cols) > 0 && p.Alpha != 0 && memberSize(p) <= min(largestMember, c.laneSize())
}

func memberSize(p *kernel.SmallProduct[float64]) int {
	return (p.C.Rows+p.C.Cols)*p.A.Cols + p.C.Rows*p.C.Cols
}

func (c *Device) laneSize() int { return min(c.stagingLimit/8, c.budget/len(c.lanes)) }

// Batch does each member of p. It calls decline for each that it leaves as it was, since an entry is open.
// The team calls both that and Copy.
func (c *Device) Batch(h Host, p *kernel.SmallProduct[float64], exact bool, decline func(member int)) {
	defer c.enter()()
	m, n, k, size := p.C.Rows, p.C.Cols, p.A.Cols, memberSize(p)
	c.work.Add(int64(p.Members) * int64(m*n*k))
	each := min(c.laneSize()/size, p.Members)
	base := c.memory.reserve(c.api, len(c.lanes)*each*size)
	eachMember := func(count int, visit func(i int)) {
		h.Team.ForRanges(count, 1+(1<<14)/size, func(_, from, to int) {
			for i := from; i < to; i++ {
				visit(i)
			}
		})
	}
	for first := 0; first < p.Members; first += each {
		turn, count := first/each%len(c.lanes), min(each, p.Members-first)
		l, onGPU := &c.lanes[turn], after(base, turn*each*size)
		staged := l.begin(count * size)
		bAt, cAt := count*m*k, count*(m+n)*k
		member := func(at, i, rows, cols int) matrix { return view.Dense(staged[at+i*rows*cols:][:rows*cols], rows, cols) }
		eachMember(count, func(i int) {
			h.Copy(member(0, i, m, k), p.A.Member(first+i))
			h.Copy(member(bAt, i, k, n), p.B.Member(first+i))
			if p.Beta != 0 {
				h.Copy(member(cAt, i, m, n), p.C.Member(first+i))
			}
		})
		upload(l, onGPU, staged[:cAt])
		if p.Beta != 0 {
			upload(l, after(onGPU, cAt), staged[cAt:])
		}
		l.launch("members", threadsFor(count*m*n), onGPU, after(onGPU, bAt), after(onGPU, cAt),
			whole(count), whole(m), whole(n), whole(k), number(p.Alpha), number(p.Beta), truth(exact))
		download(l, staged[cAt:], after(onGPU, cAt))
		l.collect = func() {
			eachMember(count, func(i int) {
				if result := member(cAt, i, m, n); slices.ContainsFunc(result.Data, isOpen) {
					decline(first + i)
				} else {
					h.Copy(p.C.Member(first+i), result)
				}
			})
			h.Progress(count * m * n * k)
		}
	}
	c.finishLanes()
}
