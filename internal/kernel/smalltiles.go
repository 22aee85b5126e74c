package kernel

import "github.com/idem/idem/internal/base/view"

// loop is a count of steps, and how many bytes each moves in the operands and the ledger.
type loop struct{ count, a, b, c, entry int }

// region is a grid of tiles of one shape. The middle loop's steps start where the inner one ends.
type region struct {
	shape int
	// lanes has a bit for each lane of a tile's last vector, in AVX-512.
	lanes                int
	start, inner, middle loop
}

// SmallProduct is c = alpha·a·b + beta·c for each member of three stacks. The rows of
// B and C are contiguous, and no size is zero.
type SmallProduct[T view.Number] struct {
	A, B, C     Stack[T]
	Alpha, Beta T
	// Members counts all that the stacks hold. A kernel that works on fewer prefetches the next.
	Members int
}

// Skip drops the first members. Some must remain.
func (p *SmallProduct[T]) Skip(members int) {
	p.A.Skip(members)
	p.B.Skip(members)
	p.C.Skip(members)
	p.Members -= members
}

// tiling covers the members of C with tiles.
type tiling struct {
	regions [4]region
	count   int
	// tail is the mask of a partial vector, in AVX2.
	tail *int32
	// members is how often the kernel goes through the regions.
	members int
	// While it works on a member, it prefetches the one that is lead further on, or else the last. With a lead of 0 it does not.
	lead, last int
	// pace is the bytes of each operand that it passes in one round of the loop along a sum.
	pace [3]int
}

// kernelShape describes a kernel's tiles.
type kernelShape struct {
	wide    bool // whether it is AVX-512
	vectors int  // the most in a row
	// rows is the most in a tile of 1, 2, … vectors.
	rows [4]int
}

var (
	chainShapes = [2]kernelShape{{false, 2, [4]int{6, 6}}, {true, 4, [4]int{8, 8, 8, 6}}}
	exactShapes = [2]kernelShape{{false, 2, [4]int{5, 3}}, {true, 2, [4]int{8, 4}}}
)

// id numbers a tile, as gen.smallTile.id does. In AVX-512 a mask costs little, and only the
// commonest narrow tiles have a form without one, which also needs contiguous rows in A.
func (k *kernelShape) id(rows, vectors int, halved, partial, contiguousA bool) int {
	masked := partial || (k.wide && (rows%4 != 0 || vectors > 2 || !contiguousA))
	return 16*rows + 4*(vectors-1) + 2*flag(halved) + flag(masked)
}

// cover cuts C into columns as wide as a tile can be, and an edge; and each into tiles whose heights differ by at most one.
func (p *SmallProduct[T]) cover(t *tiling, members, lead int, kernel *kernelShape) {
	allTiles := 0
	// Halved tiles clear half of what a kernel gathers, so they never meet full ones.
	size := sizeOf[T]()
	halved := kernel.wide && p.C.Cols*size <= 32
	vectorShift := 5 + flag(kernel.wide && !halved)
	lanes := (1 << vectorShift) / size
	t.tail = tailOf[T](p.C.Cols)
	strip := func(left, width, across int) {
		vectors := 1 + (width*size-1)>>vectorShift
		most := kernel.rows[vectors-1]
		last := width - (vectors-1)*lanes
		tiles := uint32(p.C.Rows+most-1) / uint32(most)
		height, taller := int(uint32(p.C.Rows)/tiles), int(uint32(p.C.Rows)%tiles)
		allTiles += across * int(tiles)
		add := func(top, height, down int) {
			r := &t.regions[t.count]
			t.count++
			r.shape, r.lanes = kernel.id(height, vectors, halved, last < lanes, p.A.ContiguousRows()), 1<<last-1
			r.start = loop{a: top * p.A.rowStride, b: left * size, c: top*p.C.rowStride + left*size}
			r.inner = loop{count: across, b: width * size, c: width * size}
			r.middle = loop{count: down, a: height * p.A.rowStride, c: height * p.C.rowStride}
		}
		if taller > 0 {
			add(0, height+1, taller)
		}
		add(taller*(height+1), height, int(tiles)-taller)
	}
	widest := kernel.vectors * lanes
	whole, edge := int(uint32(p.C.Cols)/uint32(widest)), p.C.Cols&(widest-1)
	if whole > 0 {
		strip(0, widest, whole)
	}
	if edge > 0 {
		strip(p.C.Cols-edge, edge, 1)
	}

	if rounds := uint32(allTiles * (p.A.Cols / 4)); lead > 0 && p.Members > 1 && rounds > 0 {
		t.lead, t.last = lead, p.Members-1
		for i, s := range [...]*Stack[T]{&p.A, &p.B, &p.C} {
			if !s.Shared() {
				t.pace[i] = int((uint32(s.Rows*s.Cols*size) + rounds - 1) / rounds)
			}
		}
	}

	// A lone region lends its idle loops to the members, which is cheaper.
	t.members = members
	lends := t.count == 1 && p.A.listed|p.B.listed|p.C.listed == 0
	for i := range t.count {
		r := &t.regions[i]
		if r.inner.count == 1 {
			r.inner, r.middle = r.middle, r.inner
		}
		if lends && r.middle.count == 1 {
			r.middle, t.members = loop{members, p.A.step, p.B.step, p.C.step, 8}, 1
			if r.inner.count == 1 {
				r.inner, r.middle = r.middle, r.inner
			}
		}
		in, out := &r.inner, &r.middle
		out.a, out.b, out.c, out.entry = out.a-in.count*in.a, out.b-in.count*in.b, out.c-in.count*in.c, out.entry-in.count*in.entry
	}
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// ChainStack does the ordered product as if Alpha were 1. It reports whether C may then hold a NaN, which is not canonical.
func ChainStack[T Real](s *Set, p *SmallProduct[T], members int) (nans bool) {
	var t tiling
	const leadEntries, pageBytes, cachedBytes = 255, 4096, 1 << 20
	shape, lead := &chainShapes[flag(s.wide)], 0
	// The CPU's own prefetcher does better on short batches, and on members that it can follow as a stream.
	step := max(p.A.step, p.B.step, p.C.step)
	if p.A.listed|p.B.listed|p.C.listed != 0 || (step > pageBytes && 3*step*p.Members > cachedBytes) {
		lead = 1 + int(leadEntries/uint32(p.C.Rows*p.C.Cols))
	}
	p.cover(&t, members, lead, shape)
	a, b, c, k, reads, scales := &p.A.place, &p.B.place, &p.C.place, p.A.Cols, flag(p.Beta != 0), flag(p.Beta != 1)
	switch {
	case isSingle[T]() && shape.wide:
		return smallChainsSingleAVX512(a, b, c, &t, k, reads, float32(p.Beta), scales) != 0
	case isSingle[T]():
		return smallChainsSingleAVX2(a, b, c, &t, k, reads, float32(p.Beta), scales) != 0
	case shape.wide:
		return smallChainsAVX512(a, b, c, &t, k, reads, float64(p.Beta), scales) != 0
	}
	return smallChainsAVX2(a, b, c, &t, k, reads, float64(p.Beta), scales) != 0
}
