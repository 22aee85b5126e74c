package main

// parts writes the kernels by which float32 and complex numbers ride on the float64 ones.
func (w *writer) parts() {
	w.widenRows()
	w.rotate()
	w.addScaled()
	w.certifyLine("certifySingleLineSIMD", false, single)
	w.certifyLine("certifySingleQuadsSIMD", true, single)
}

// widenRows prefetches a few rows ahead, since the rows of a block are too short for the hardware to follow.
func (w *writer) widenRows() {
	w.function("widenRowsSIMD", 0, []string{"dst *float64", "dstStride int", "src *float32", "srcStride int", "rows int", "n int"}, "done int")
	x := w.vector()
	w.load("dst", "DI", "src", "SI", "rows", "DX", "srcStride", "R9")
	w.loadStride("dstStride", "R8")
	w.op("SHLQ", "$2", "R9")
	w.countDown("DX", 1, func() {
		w.op("LEAQ", indexed(0, "SI", "R9", 8), "R10")
		w.eachVector(func(at func(string) string) {
			w.op("PREFETCHT1", indexed(0, "R10", "BX", single.size))
			w.op("VCVTPS2PD", indexed(0, "SI", "BX", single.size), x)
			w.op("VMOVUPD", x, at("DI"))
		})
		w.op("ADDQ", "R8", "DI")
		w.op("ADDQ", "R9", "SI")
	})
	w.retDone()
}

func (w *writer) rotate() {
	w.forBothElements("rotate", []string{"dst *T", "src *T", "n int"}, "done int", func() {
		shift, swap := "VPSRLDQ", "$5" // by 8 bytes
		if w.element == single {
			shift, swap = "VPSRLQ", "$0xB1" // by 32 bits
		}
		realSigns, x := w.fill(w.vector(), 1<<(8*w.size-1)), w.vector()
		w.op(shift, imm(64/w.size*(8/w.size)), realSigns, realSigns)
		w.load("dst", "DI", "src", "SI")
		w.eachVector(func(at func(string) string) {
			w.op("VPERMILPD", swap, at("SI"), x)
			w.op("VXORPD", realSigns, x, x)
			w.op("VMOVUPD", x, at("DI"))
		})
		w.retDone()
	})
}

// roundedTiles writes kernel.roundedTilesGo. Lo takes no part, and so stays out of the cache.
func (w *writer) roundedTiles(name string, s shape) {
	w.function(name, 2*w.bytes, tileParams)
	sums, b, a := w.vectors(s.rows*s.vectors), w.vectors(s.vectors), w.vector()
	abs, errorRate := mem(0, "SP"), mem(w.bytes, "SP")
	w.op("VMOVUPD", w.fill(b[0], absBits), abs)
	w.op("VBROADCASTSD", w.args["errorRate"], b[0])
	w.op("VMOVUPD", b[0], errorRate)
	w.load("colNorms", colNorms)
	w.eachPanel(s, func() {
		w.op("MOVQ", cTile, cRow)
		for range s.rows {
			w.prefetchRows(s, 1)
			w.op("ADDQ", cStride, cRow)
			w.prefetchRows(s, 1)
		}
		for _, sum := range sums {
			w.op("VXORPD", sum, sum, sum)
		}
		w.chainSteps(s, sums, b, a)

		w.load("rowOffsets", "AX")
		w.op("MOVQ", cTile, cRow)
		for i, sum := range sums {
			word := func(n int) string { return strided(i%s.vectors*w.bytes, cRow, cStride, n) }
			hi, offset := b[0], b[1]
			w.op("VMOVUPD", word(0), b[1])
			w.twoSum(hi, b[1], sum, b[2])
			w.op("VMOVUPD", hi, word(0))
			w.op("VANDPD", abs, sum, sum)
			w.op("VADDPD", sum, sum, sum)
			w.op("VADDPD", word(2), sum, sum)
			w.op("VBROADCASTSD", mem(8*(i/s.vectors), "AX"), offset)
			w.op("VMULPD", mem(i%s.vectors*w.bytes, colNorms), offset, offset)
			w.op("VFMADD231PD", errorRate, offset, sum)
			w.op("VMOVUPD", sum, word(2))
			if (i+1)%s.vectors == 0 {
				w.op("LEAQ", strided(0, cRow, cStride, 2), cRow)
				w.op("ADDQ", cStride, cRow)
			}
		}
		w.op("ADDQ", imm(s.vectors*w.bytes), colNorms)
	})
	w.ret()
}

func (w *writer) addScaled() {
	w.function("addScaledSIMD", 0, append(wordParams, "x *float64", "bounds *float64", "factor float64", "fraction float64"), "done int")
	t, factor, fraction := w.newTriple(), w.broadcast("factor"), w.broadcast("fraction")
	w.load("x", "SI", "bounds", "DX")
	t.updateLine(func(at func(string) string) {
		w.op("VMULPD", at("DX"), factor, t.scratch[0])
		w.op("VANDPD", t.abs, t.scratch[0], t.scratch[0])
		w.op("VADDPD", t.scratch[0], t.bound, t.bound)
		t.noteFactors(fraction, at("DX"))
		t.noteFactors(fraction, at("SI"))
		w.twoProduct(t.scratch[0], t.scratch[1], factor, at("SI"))
		t.absorb()
		t.coverUnderflow()
	})
}

// roundSingle is kernel.Triple.roundSingle from above and below on, with the interval's width in bound.
// It leaves the float32s in above, and clears the zero flag unless they are all certified.
func (t triple) roundSingle(above, below string) {
	rate, size := t.scratch[2], t.scratch[3]
	t.op("VANDPD", t.abs, t.lo, rate)
	t.op("VADDPD", t.bound, rate, rate)
	t.op("VCMPPD", notEqual, t.nonzero, rate, rate) // which coverUnderflow has cleared
	t.op("VANDPD", t.slack, rate, rate)
	for _, end := range [][2]string{{above, "VFMADD231PD"}, {below, "VFNMADD231PD"}} {
		t.op("VANDPD", t.abs, end[0], size)
		t.op(end[1], rate, size, end[0])
		t.op("VCVTPD2PSY", end[0], low(end[0]))
	}
	t.op("VSUBPS", low(below), low(above), low(size))
	t.op("VXORPS", low(above), low(below), low(below))
	t.op("VORPS", low(size), low(below), low(below))
	t.op("VPTEST", low(below), low(below))
}
