package main

// squaresOfFour writes kernel.SquaresOfFour.
func (w *writer) squaresOfFour() {
	pointers := []string{"SI", "DI", "R8", "R9"}
	for _, stored := range []element{single, double} {
		w.function("squaresOfFour"+stored.infix+"AVX2", 0,
			[]string{"lanes *[4][4]float64", "starts *fourPointers", "step int", "n int", "last int"})
		sums, x := w.vectors(len(pointers)), w.vector()
		add := func() {
			for i, pointer := range pointers {
				if address := indexed(0, pointer, "BX", 1); stored == single {
					w.op("VCVTPS2PD", address, x)
				} else {
					w.op("VMOVUPD", address, x)
				}
				w.op("VFMADD231PD", x, x, sums[i])
			}
		}
		w.load("starts", "AX", "step", "DX", "n", "CX", "last", "BX")
		for i, pointer := range pointers {
			w.op("MOVQ", mem(8*i, "AX"), pointer)
		}
		w.clearAll(sums)
		add()
		w.op("XORQ", "BX", "BX")
		w.countDown("CX", 1, func() {
			add()
			w.op("ADDQ", "DX", "BX")
		})
		w.storeLanes(sums...)
		w.ret()
	}
}
