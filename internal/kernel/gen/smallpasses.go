package main

import "math"

// small writes the kernels that work on stacks of small matrices where they lie.
// Those that ordinary data spend their time in have a form for AVX-512 too.
func (w *writer) small() {
	w.text.WriteString("#include \"go_asm.h\"\n")
	for _, w.element = range []element{single, double} {
		w.smallChains()
		w.smallCopy()
	}
	w.smallByNorms()
	w.smallSquares()
	if w.isa == zmm {
		return
	}
	w.swapInColumn()
	w.smallGrains()
	w.smallByMagnitudes()
}

// stackPass is one pass over the entries of a stack with contiguous rows. For float64 it leaves a number.
type stackPass struct {
	name   string
	copies bool
	// byMember leaves a number for each member.
	byMember bool
	// begin returns the value from which the totals start.
	begin func() (initial string)
	// take folds a vector into a total. A partial vector has zeros in its other lanes.
	take func(x, total string)
	// merge is the instruction that joins totals.
	merge string
}

func (w *writer) stackPass(p stackPass) {
	const unroll = 8
	const member, source, target, result, rowsLeft, wholeVectors, sourceRow, targetRow = "R8", "SI", "DI", "R9", "R10", "R11", "R12", "R13"
	const hasTail = "R14"
	tail := "tail *int32" // the mask of a partial vector
	if w.isa == zmm {
		tail = "tail int"
	}
	params := []string{"src *place", "members int", "rows int", "vectors int", tail, "results *float64"}
	if p.copies {
		params = append(params, "dst *place", "scale T")
	}
	w.function(w.smallName(p.name), 0, params)
	initial, totals, x, mask := p.begin(), w.vectors(unroll), w.vector(), w.vector()
	var scale string
	if p.copies {
		scale = w.broadcast("scale")
		w.load("dst", target)
	}
	visit := func(i int, total string, partial bool) {
		from, to := indexed(i*w.bytes, sourceRow, "BX", 1), indexed(i*w.bytes, targetRow, "BX", 1)
		w.readLanes(partial, from, mask, x)
		p.take(x, total)
		if p.copies {
			w.op("VMULPD", scale, x, x)
			w.writeLanes(partial, x, mask, to)
		}
	}
	w.load("src", source, "results", result, "vectors", wholeVectors, "tail", hasTail)
	if w.isa == zmm {
		w.op("KMOVW", hasTail, "K1")
	} else {
		w.op("VMOVUPD", mem(0, hasTail), mask)
		w.op("MOVL", mem(0, hasTail), hasTail)
	}
	w.op("XORQ", member, member)
	nextMember := w.newLabel()
	restart := func() {
		for _, total := range totals {
			w.op("VMOVAPD", initial, total)
		}
	}
	leave := func() {
		total := w.joinAll(p.merge, totals)
		if w.isa == zmm {
			w.op("VEXTRACTF64X4", "$1", total, low256(x))
			w.op(p.merge, low256(total), low256(x), low256(total))
		}
		w.op("VEXTRACTF128", "$1", low256(total), low(x))
		w.op(p.merge, low(total), low(x), low(total))
		w.op("VUNPCKHPD", low(total), low(total), low(x))
		w.op(p.merge, low(total), low(x), low(x))
		w.op("VMOVSD", low(x), mem(0, result))
		w.op("ADDQ", "$8", result)
	}
	restart()
	w.label(nextMember)
	w.locate(source, member, sourceRow)
	if p.copies {
		w.locate(target, member, targetRow)
	}
	w.load("rows", rowsLeft)
	w.repeat(rowsLeft, func() {
		w.op("XORQ", "BX", "BX")
		w.op("MOVQ", wholeVectors, "CX")
		w.unrolled("CX", unroll, func(count int) {
			for i := range count {
				visit(i, totals[i], false)
			}
			w.op("ADDQ", imm(count*w.bytes), "BX")
		})
		w.op("TESTL", hasTail, hasTail)
		w.unless("JEQ", func() { visit(0, totals[unroll-1], true) })
		w.op("ADDQ", field(source, "place_rowStride"), sourceRow)
		if p.copies {
			w.op("ADDQ", field(target, "place_rowStride"), targetRow)
		}
	})
	if p.byMember {
		leave()
		restart()
	}
	w.op("INCQ", member)
	w.op("CMPQ", member, w.args["members"])
	w.op("JLT", nextMember)
	if !p.byMember && w.element == double {
		leave()
	}
	w.ret()
}

func (w *writer) addSquare(x, total string) {
	if w.element == double {
		w.op("VFMADD231PD", x, x, total)
	}
}

// smallCopy scales a stack into another. For float64 it also sums the squares of the source.
func (w *writer) smallCopy() {
	w.stackPass(stackPass{name: "smallCopy", copies: true, begin: w.zero, take: w.addSquare, merge: "VADDPD"})
}

func (w *writer) smallSquares() {
	w.stackPass(stackPass{name: "smallSquares", begin: w.zero, take: w.addSquare, merge: "VADDPD"})
}

// smallGrains finds the least of kernel.grain.
func (w *writer) smallGrains() {
	var abs, minusOne, cleared string
	w.stackPass(stackPass{
		name: "smallGrains", byMember: true, merge: "VMINPD",
		begin: func() string {
			abs, minusOne, cleared = w.absMask(), w.fill(w.vector(), math.MaxUint64), w.vector()
			return w.constant(math.MaxFloat64)
		},
		take: func(x, least string) {
			w.op("VANDPD", abs, x, x)
			w.op("VPADDQ", minusOne, x, cleared)
			w.op("VANDPD", x, cleared, cleared)
			w.op("VSUBPD", cleared, x, x)
			w.op("VPADDQ", minusOne, x, x) // A zero becomes a NaN, which the minimum passes over.
			w.op("VMINPD", least, x, least)
		},
	})
}
