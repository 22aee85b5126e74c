package main

import "strconv"

func (w *writer) copies() {
	w.forBothElements("copyPanels", append(copyParams, "panels int", "panelStride int"), "", w.copyPanels)
	w.forBothElements("transpose", copyParams, "", func() { w.transpose(w.broadcast("scale")) })
	w.function("transposeWordsSIMD", 0, copyParams[:len(copyParams)-1])
	w.transpose("")
	w.forBothElements("swap", []string{"x *T", "y *T", "n int"}, "done int", w.swap)
}

var copyParams = []string{"dst *T", "dstStride int", "src *T", "srcStride int", "rows int", "cols int", "scale T"}

// copyPanels reads each row of the source straight through, and deals it out to
// panels of cols columns.
func (w *writer) copyPanels() {
	scale, x := w.broadcast("scale"), w.vector()
	w.load("dst", "DI", "src", "SI", "rows", "DX")
	w.loadStride("dstStride", "R8")
	w.loadStride("srcStride", "R9")
	w.loadStride("panelStride", "R10")
	w.countDown("DX", 1, func() {
		w.op("MOVQ", "SI", "AX")
		w.op("MOVQ", "DI", "R11")
		w.load("panels", "R12")
		w.countDown("R12", 1, func() {
			w.op("MOVQ", "R11", "BX")
			w.load("cols", "CX")
			for _, vectors := range []int{2, 1} {
				w.countDown("CX", w.lanes()*vectors, func() {
					w.op("PREFETCHT0", indexed(0, "AX", "R9", 4))
					for v := range vectors {
						w.op("VMULPD", mem(v*w.bytes, "AX"), scale, x)
						w.op("VMOVUPD", x, mem(v*w.bytes, "BX"))
					}
					w.op("ADDQ", imm(vectors*w.bytes), "AX")
					w.op("ADDQ", imm(vectors*w.bytes), "BX")
				})
			}
			w.op("ADDQ", "R10", "R11")
		})
		w.op("ADDQ", "R9", "SI")
		w.op("ADDQ", "R8", "DI")
	})
	w.ret()
}

func (w *writer) swap() {
	x, y := w.vector(), w.vector()
	w.load("x", "SI", "y", "DI")
	w.eachVector(func(at func(string) string) {
		w.op("VMOVUPD", at("SI"), x)
		w.op("VMOVUPD", at("DI"), y)
		w.op("VMOVUPD", y, at("SI"))
		w.op("VMOVUPD", x, at("DI"))
	})
	w.retDone()
}

// swapInColumn follows kernel.SwapInColumns, for entries of 4, 8 and 16 bytes.
func (w *writer) swapInColumn() {
	w.function("swapInColumnAVX2", 0, []string{"column *byte", "size int", "ahead int", "pivots *int", "first int", "end int", "direction int"})
	w.load("column", "DI", "ahead", "SI", "pivots", "DX", "first", "BX", "end", "CX", "direction", "R8")
	w.op("ADDQ", "DI", "SI")
	for shift, move := range []string{"VMOVSS", "VMOVSD", "VMOVUPD"} {
		w.op("CMPQ", w.args["size"], imm(4<<shift))
		w.unless("JNE", func() {
			next := w.newLabel()
			w.label(next)
			w.op("IMUL3Q", imm(4<<shift), "BX", "AX")
			w.op("IMUL3Q", imm(4<<shift), indexed(0, "DX", "BX", 8), "R9")
			for i, place := range []string{"AX", "R9"} {
				w.op("PREFETCHT1", indexed(0, "SI", place, 1))
				w.exactly(move, indexed(0, "DI", place, 1), "X"+strconv.Itoa(i))
			}
			w.exactly(move, "X1", indexed(0, "DI", "AX", 1))
			w.exactly(move, "X0", indexed(0, "DI", "R9", 1))
			w.op("ADDQ", "R8", "BX")
			w.op("CMPQ", "BX", "CX")
			w.op("JNE", next)
		})
	}
	w.op("RET")
}
