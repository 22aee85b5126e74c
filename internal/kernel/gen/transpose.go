package main

// transpose moves blocks of four columns and a vector's worth of rows; rows and cols count the source's.
// With no register for a scale it keeps every bit.
func (w *writer) transpose(scale string) {
	halves, out := w.vectors(4), w.vector()
	w.load("dst", "DI", "src", "SI", "rows", "DX")
	w.loadStride("dstStride", "R8")
	w.loadStride("srcStride", "R9")
	w.op("LEAQ", indexed(0, "R8", "R8", 2), "R10")
	w.op("LEAQ", indexed(0, "R9", "R9", 2), "R11")
	w.countDown("DX", w.lanes(), func() {
		w.op("MOVQ", "SI", "AX")
		w.op("MOVQ", "DI", "BX")
		w.op("LEAQ", indexed(0, "SI", "R9", w.lanes()), "R12")
		w.load("cols", "CX")
		w.countDown("CX", 4, func() {
			gather := w.gatherDoubles
			if w.element == single {
				gather = w.gatherSingles
			}
			pairs := gather(halves)
			for i := range 4 {
				// This moves eight bytes at a time for either element.
				w.exactly([]string{"VUNPCKLPD", "VUNPCKHPD"}[i%2], pairs[i|1], pairs[i&^1], out)
				if scale != "" {
					w.op("VMULPD", scale, out, out)
				}
				w.op("VMOVUPD", out, blockRow(0, "BX", "R8", "R10", i))
			}
			w.op("ADDQ", imm(4*w.size), "AX")
			w.op("ADDQ", imm(4*w.size), "R12")
			w.op("LEAQ", indexed(0, "BX", "R8", 4), "BX")
		})
		w.op("LEAQ", indexed(0, "SI", "R9", w.lanes()), "SI")
		w.op("ADDQ", imm(w.bytes), "DI")
	})
	w.ret()
}

// blockRow addresses row 0 to 3 after base.
func blockRow(offset int, base, stride, tripleStride string, i int) string {
	if i == 3 {
		return strided(offset, base, tripleStride, 1)
	}
	return strided(offset, base, stride, i)
}

func sourceRow(offset int, base string, i int) string { return blockRow(offset, base, "R9", "R11", i) }

// gatherDoubles loads a block, so that interleaving registers 0 and 1, and 2 and 3, gives its columns.
func (w *writer) gatherDoubles(halves []string) []string {
	for i, half := range halves {
		w.op("PREFETCHT0", sourceRow(0, "R12", i))
		w.op("VMOVUPD", sourceRow(16*(i/2), "AX", i%2), low(half))
		w.op("VINSERTF128", "$1", sourceRow(16*(i/2), "AX", i%2+2), half, half)
	}
	return halves
}

// gatherSingles does the same with pairs of rows, which take eight bytes.
func (w *writer) gatherSingles(halves []string) []string {
	w.op("LEAQ", indexed(0, "R12", "R9", 4), "R13")
	for i := range halves {
		w.op("PREFETCHT0", sourceRow(0, "R12", i))
		w.op("PREFETCHT0", sourceRow(0, "R13", i))
	}
	w.op("LEAQ", indexed(0, "AX", "R9", 4), "R13")
	for i, half := range halves {
		w.op("VMOVUPS", sourceRow(0, "AX", i), low(half))
		w.op("VINSERTF128", "$1", sourceRow(0, "R13", i), half, half)
	}
	pairs := w.vectors(4)
	for i, pair := range pairs {
		w.op([]string{"VUNPCKLPS", "VUNPCKHPS"}[i/2], halves[i%2*2+1], halves[i%2*2], pair)
	}
	return pairs
}
