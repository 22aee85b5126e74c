package gpu

import (
	"github.com/idem/idem/internal/engine/gpu/cuda"
	"github.com/idem/idem/internal/engine/ozaki"
)

// compressed is the room for one sparse slice. The indices are int32s.
type compressed struct{ starts, columns, values cuda.Address }

func newCompressed(room *arena, rows, k int) compressed {
	most := rows*k/ozaki.SparseFill + 1
	return compressed{room.take(rows/2 + 1), room.take(most/2 + 1), room.take(most)}
}

// multiplySparse does the products of slice s if the variant's format stores little of it, and reports whether it did.
func (t *sliceTile) multiplySparse(s, partners int) bool {
	m, k := t.a.count, t.a.k
	starts, nonzeros, longest := make([]int32, m+1), 0, 0
	for i, plan := range t.a.known {
		nonzeros, longest = nonzeros+int(plan.nonzeros[s]), max(longest, int(plan.nonzeros[s]))
		starts[i+1] = int32(nonzeros)
	}
	compress := func(width int) {
		t.launch("compress", threadsFor(m), t.a.at(s, 0), t.starts, t.columns, t.values, whole(m), whole(k), whole(pitchFor(k)), whole(width))
	}
	switch {
	case t.Variant == ozaki.GPUELL && ozaki.IsSparse(longest, k):
		compress(longest)
		for u := range partners {
			t.launch("ellProducts", threadsFor(m*t.cols), t.columns, t.values, t.b.at(u, t.left), t.product(s, u),
				whole(m), whole(t.cols), whole(longest), whole(pitchFor(k)), whole(t.pitch()))
		}
	case (t.Variant == ozaki.GPUCRS || t.Variant == ozaki.GPUSpMM) && ozaki.IsSparse(nonzeros, m*k):
		upload(t.lane, t.starts, starts)
		t.wait()
		compress(0)
		t.multiplyCRS(s, partners, int(starts[m]))
	default:
		return false
	}
	return true
}

func (t *sliceTile) multiplyCRS(s, partners, nonzeros int) {
	var crs cuda.Handle
	t.CreateCRS(&crs, int64(t.a.count), int64(t.a.k), int64(nonzeros), t.starts, t.columns, t.values, cuda.Int32, cuda.Int32, cuda.FromZero, cuda.Float64)
	defer t.DestroyCRS(crs)
	t.Fill(t.product(s, 0), 0, uint64(8*partners*t.cols*t.pitch()), t.stream) // cuSPARSE does not promise to leave them unread.
	for u := range partners {
		if t.Variant == ozaki.GPUSpMM {
			t.timesMatrix(crs, t.b.at(u, t.left), t.product(s, u))
		} else {
			t.timesVectors(crs, t.b.at(u, t.left), t.product(s, u))
		}
	}
}

func (t *sliceTile) timesVectors(crs cuda.Handle, vectors, products cuda.Address) {
	var x, y cuda.Handle
	t.CreateVector(&x, int64(t.a.k), vectors, cuda.Float64)
	defer t.DestroyVector(x)
	t.CreateVector(&y, int64(t.a.count), products, cuda.Float64)
	defer t.DestroyVector(y)
	one, zero, bytes := new(1.0), new(0.0), new(uint64)
	t.SpMVSpace(t.sparse, cuda.SparsePlain, one, crs, x, zero, y, cuda.Float64, cuda.AnySpMV, bytes)
	space := t.spaceFor(*bytes)
	for j := range t.cols {
		t.MoveVector(x, after(vectors, j*pitchFor(t.a.k)))
		t.MoveVector(y, after(products, j*t.pitch()))
		t.SpMV(t.sparse, cuda.SparsePlain, one, crs, x, zero, y, cuda.Float64, cuda.AnySpMV, space)
	}
}

func (t *sliceTile) timesMatrix(crs cuda.Handle, vectors, products cuda.Address) {
	var b, c cuda.Handle
	t.CreateMatrix(&b, int64(t.a.k), int64(t.cols), int64(pitchFor(t.a.k)), vectors, cuda.Float64, cuda.ColumnMajor)
	defer t.DestroyMatrix(b)
	t.CreateMatrix(&c, int64(t.a.count), int64(t.cols), int64(t.pitch()), products, cuda.Float64, cuda.ColumnMajor)
	defer t.DestroyMatrix(c)
	one, zero, bytes := new(1.0), new(0.0), new(uint64)
	t.SpMMSpace(t.sparse, cuda.SparsePlain, cuda.SparsePlain, one, crs, b, zero, c, cuda.Float64, cuda.AnySpMM, bytes)
	t.SpMM(t.sparse, cuda.SparsePlain, cuda.SparsePlain, one, crs, b, zero, c, cuda.Float64, cuda.AnySpMM, t.spaceFor(*bytes))
}

// spaceFor returns cuSPARSE's workspace, for a call that follows at once.
func (l *lane) spaceFor(bytes uint64) cuda.Address {
	size := int(bytes/8) + 1
	if size > l.sparseSpace.size {
		l.wait()
	}
	l.busy = true
	return l.sparseSpace.reserve(l.API, size)
}
