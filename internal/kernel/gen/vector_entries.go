package main

// The kernels here compute in the source's own precision.

// natively returns a kind for each element, float64 first, and numbered from first on.
func (v *vectorWriter) natively(first int, write func()) (kinds []kernelKind) {
	for i, source := range []element{double, single} {
		kinds = append(kinds, kernelKind{first + i, source, func() {
			v.element = source
			write()
			v.element = double
		}})
	}
	return kinds
}

func (v *vectorWriter) axpy() {
	v.kernel("axpy", 0, []string{"y unsafe.Pointer", "x unsafe.Pointer", "n int", "alpha unsafe.Pointer"}, []string{"done int"}, v.natively(0, func() {
		zero := v.zero()
		v.load("x", "SI")
		v.updateEntries(func(y, alpha string, i int) {
			v.op("VADDPD", zero, y, y) // An exact zero is to be +0.
			v.op("VFMADD231PD", append([]string{v.operand("SI", i), alpha}, v.into(y)...)...)
		})
	}))
}

func (v *vectorWriter) scale() {
	v.kernel("scale", 0, []string{"y unsafe.Pointer", "n int", "alpha unsafe.Pointer"}, []string{"done int"}, v.natively(0, func() {
		v.updateEntries(func(y, alpha string, _ int) { v.op("VMULPD", alpha, y, y) })
	}))
}

// into returns the last operands of an instruction that follows the mask of AVX-512, if there is one.
func (v *vectorWriter) into(destination string) []string {
	if v.masked {
		return []string{"K1", destination}
	}
	return []string{destination}
}

// updateEntries lets compute change each vector of the argument y, and stores it with canonical NaNs.
// With AVX2 it leaves the tail, since masked stores are slow there.
func (v *vectorWriter) updateEntries(compute func(y, alpha string, i int)) {
	alpha, nan, isNaN, ys := v.vector(), v.inRegister(v.pattern(v.nan)), v.vector(), v.vectors(4)
	v.load("y", "DI", "n", "CX", "alpha", "AX")
	v.op("VBROADCASTSD", mem(0, "AX"), alpha)
	update := func(ys []string) {
		for i, y := range ys {
			v.op("VMOVUPD", append([]string{v.operand("DI", i)}, v.into(y)...)...)
			compute(y, alpha, i)
			if v.isa == zmm {
				v.op("VCMPPD", unordered, y, y, "K2")
				v.op("VMOVAPD", nan, "K2", y)
			} else {
				v.op("VCMPPD", unordered, y, y, isNaN)
				v.op("VBLENDVPD", isNaN, nan, y, y)
			}
		}
		for i, y := range ys {
			v.op("VMOVUPD", append([]string{y}, v.into(v.operand("DI", i))...)...)
		}
	}
	v.op("XORL", "BX", "BX")
	for _, vectors := range []int{len(ys), 1} {
		v.whilePlaces(vectors*v.lanes(), "CX", func() { update(ys[:vectors]) })
	}
	if v.isa == zmm {
		done := v.newLabel()
		v.op("CMPQ", "BX", "CX")
		v.op("JGE", done)
		v.lanesBefore("CX", v.lanes(), "R8")
		v.op("KMOVW", "R8", "K1")
		v.op("VXORPD", ys[0], ys[0], ys[0])
		v.underMask(func() { update(ys[:1]) })
		v.op("MOVQ", "CX", "BX")
		v.label(done)
	}
	v.op("MOVQ", "BX", v.args["done"])
}

// largest needs a whole vector, and takes the tail as one that overlaps the one before.
func (v *vectorWriter) largest() {
	kinds := append(v.natively(0, func() { v.findLargest(false) }), v.natively(2, func() { v.findLargest(true) })...)
	v.kernel("largest", 0, []string{"x unsafe.Pointer", "n int", "toBeat float64"}, []string{"place int", "magnitude float64"}, kinds)
}

// findLargest returns the place −1 unless there is a NaN or an entry that exceeds toBeat.
func (v *vectorWriter) findLargest(pairs bool) {
	const equalOrUnordered = "$8"
	magnitudeBits, swap := uint64(absBits), "$5"
	if v.element == single {
		magnitudeBits, swap = 0x7FFFFFFF_7FFFFFFF, "$0xb1"
	}
	abs, nans, temp, xs, best := v.inRegister(v.pattern(magnitudeBits)), v.zero(), v.vector(), v.vectors(2), []string{v.zero(), v.zero()}
	magnitudes := func(i int) string {
		v.op("VANDPD", v.operand("SI", i), abs, xs[i])
		if pairs {
			v.op("VPERMILPD", swap, xs[i], temp)
			v.op("VADDPD", temp, xs[i], xs[i])
		}
		return xs[i]
	}
	take := func(vectors int) {
		for i := range vectors {
			v.op("VMAXPD", magnitudes(i), best[i], best[i])
		}
		v.op("VCMPPD", unordered, xs[0], xs[vectors-1], temp)
		v.op("VORPD", temp, nans, nans)
	}
	v.load("x", "SI", "n", "CX")
	v.op("LEAQ", mem(-v.lanes(), "CX"), "DX")
	v.op("XORL", "BX", "BX")
	v.whilePlaces(2*v.lanes(), "CX", func() { take(2) })
	v.op("CMPQ", "BX", "DX")
	v.op("CMOVQGT", "DX", "BX")
	take(1)
	v.op("MOVQ", "DX", "BX")
	take(1)
	largest := best[0]
	v.op("VMAXPD", best[1], largest, largest)
	v.op("VPERM2F128", "$1", largest, largest, temp)
	v.op("VMAXPD", temp, largest, largest)
	v.exactly("VPERMILPD", "$5", largest, temp)
	v.op("VMAXPD", temp, largest, largest)
	value := low(largest)
	if v.element == single {
		v.op("VPERMILPS", swap, largest, temp)
		v.op("VMAXPS", temp, largest, largest)
		value = low(temp)
		v.exactly("VCVTPS2PD", low(largest), value)
	}

	search, found, done := v.newLabel(), v.newLabel(), v.newLabel()
	hasNaN, next := v.newLabel(), v.newLabel()
	v.op("VTESTPD", nans, nans)
	v.op("JNE", hasNaN)
	v.exactly("VMOVSD", value, v.args["magnitude"])
	v.op("MOVQ", "$-1", "BX")
	v.exactly("VUCOMISD", v.args["toBeat"], value)
	v.op("JHI", search)
	v.op("JMP", done)
	v.label(hasNaN)
	v.exactly("VMOVSD", v.pattern(double.nan), low(temp))
	v.exactly("VMOVSD", low(temp), v.args["magnitude"])
	v.op("VMOVUPD", v.pattern(0xBF800000_BF800000), largest) // negative in either type, so that only NaNs match
	v.label(search)
	v.op("XORL", "BX", "BX")
	v.label(next)
	v.op("VCMPPD", equalOrUnordered, largest, magnitudes(0), temp)
	v.op("VMOVMSKPD", temp, "AX")
	v.op("BSFL", "AX", "AX")
	v.op("JNE", found)
	v.op("ADDQ", imm(v.lanes()), "BX")
	v.op("CMPQ", "BX", "DX")
	v.op("JLE", next)
	v.op("MOVQ", "DX", "BX")
	v.op("JMP", next)
	v.label(found)
	v.op("ADDQ", "AX", "BX")
	v.label(done)
	v.op("MOVQ", "BX", v.args["place"])
}
