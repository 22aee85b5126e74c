package main

// The constants and the offsets of fields mirror vector.closeTerm.
const (
	tinyProduct, tinyCover = 0x1p-900, 16
	// Raised by closeLift twice, the smallest normal number is liftedNormal.
	closeLift, liftedNormal = 0x1p500, 0x1p-22

	termHi, termLo, termBound, termLeast, termOrder, termVector, termBytes = 0, 16, 32, 48, 64, 80, 88
)

// closer writes the steps of vector.Closely for the vector at place BX.
type closer struct {
	*vectorWriter
	lifted                          bool
	abs, zero                       string
	hi, lo, bound                   string
	value, product, rest, sum, temp string
}

func (v *vectorWriter) combineClosely() {
	kind := func(number int, source element, lifted bool) kernelKind {
		return kernelKind{number, source, func() {
			closer{v, lifted, v.inRegister(v.pattern(absBits)), v.zero(), v.vector(), v.vector(), v.vector(),
				v.vector(), v.vector(), v.vector(), v.vector(), v.vector()}.write()
		}}
	}
	v.kernel("closely", 0, []string{"terms *closeTerm", "termCount int", "dst unsafe.Pointer", "base unsafe.Pointer", "pairs int", "gaps *Gap", "count int"},
		nil, []kernelKind{kind(0, double, false), kind(1, double, true), kind(2, single, false)})
}

// write goes through the gaps, at R10, and leaves in each the lanes that it cannot settle.
func (c closer) write() {
	c.load("dst", "DI", "base", "SI", "gaps", "R10", "count", "CX")
	c.countDown("CX", 1, func() {
		c.op("MOVL", mem(0, "R10"), "BX")
		c.op("MOVL", mem(4, "R10"), "AX")
		c.setMask()
		c.underMask(c.gap)
		c.op("ADDQ", "$8", "R10")
	})
}

func (c closer) gap() {
	started := c.newLabel()
	for _, word := range []string{c.hi, c.lo, c.bound} {
		c.op("VMOVAPD", c.zero, word)
	}
	c.op("TESTQ", "SI", "SI")
	c.op("JEQ", started)
	c.fetch(c.operand("SI", 0), c.hi)
	if c.lifted {
		c.op("VMULPD", c.literal(closeLift*closeLift), c.hi, c.hi)
	}
	c.label(started)
	c.load("terms", "R8", "termCount", "DX")
	c.countDown("DX", 1, func() {
		c.addTerm()
		c.op("ADDQ", imm(termBytes), "R8")
	})
	c.op("XORL", "R12", "R12")
	if c.lifted {
		c.shiftSubnormals()
	}
	c.findEnds()
	c.op("ORQ", "R12", "R9")
	c.spreadToPairs("R9", "R11")
	c.op("MOVL", mem(4, "R10"), "AX")
	c.op("ANDQ", "AX", "R9")
	c.op("MOVL", "R9", mem(4, "R10"))
	c.op("XORQ", "R9", "AX")
	c.setMask()
	c.put(c.product, c.operand("DI", 0), c.temp)
}

// field loads a pair of the term at R8 into all pairs of temp.
func (c closer) field(offset int) string {
	c.broadcastPair(mem(offset, "R8"), c.temp)
	return c.temp
}

// keepWhere clears the lanes of x in which a comparison of b with a fails. It overwrites temp.
func (c closer) keepWhere(predicate, a, b, x string) {
	if c.isa == zmm {
		c.op("VCMPPD", predicate, a, b, "K2")
		c.op("VMOVAPD.Z", x, "K2", x)
		return
	}
	c.op("VCMPPD", predicate, a, b, c.temp)
	c.op("VANDPD", c.temp, x, x)
}

// charge adds twice the magnitude of err to the bound.
func (c closer) charge(err string) {
	c.op("VANDPD", c.abs, err, err)
	c.op("VFMADD231PD", c.literal(2), err, c.bound)
}

func (c closer) addTerm() {
	c.op("MOVQ", mem(termVector, "R8"), "R9")
	c.fetch(c.operand("R9", 0), c.value)
	if c.lifted {
		c.op("VMULPD", c.literal(closeLift), c.value, c.value)
	}
	c.op("VPERMILPD", c.field(termOrder), c.value, c.value)
	c.twoProduct(c.product, c.rest, c.field(termHi), c.value)
	c.op("VFMADD231PD", c.field(termLo), c.value, c.rest)

	c.op("VANDPD", c.abs, c.value, c.value)
	c.op("VFMADD231PD", c.field(termBound), c.value, c.bound)
	c.op("VMULPD", c.field(termLeast), c.value, c.temp)
	c.keepWhere(less, c.literal(tinyProduct), c.temp, c.value)
	c.op("VMULPD", c.literal(tinyCover), c.value, c.value)
	c.op("VMINPD", c.literal(underflowSlack), c.value, c.value)
	c.op("VADDPD", c.value, c.bound, c.bound)
	c.absorb()
}

// absorb adds product + rest.
func (c closer) absorb() {
	c.twoSum(c.sum, c.hi, c.product, c.temp)
	c.op("VMOVAPD", c.sum, c.hi)
	c.twoSum(c.value, c.product, c.rest, c.temp)
	c.charge(c.rest)
	c.twoSum(c.sum, c.lo, c.value, c.temp)
	c.op("VMOVAPD", c.sum, c.lo)
	c.charge(c.value)
}

// shift names the register that shiftSubnormals leaves its addend in.
func (c closer) shift() string { return c.prefix + "15" }

// shiftSubnormals adds liftedNormal, with their sign, to the sums below it. R12 gets the lanes that are too poorly known for that.
func (c closer) shiftSubnormals() {
	c.op("VADDPD", c.lo, c.hi, c.sum)
	c.op("VANDPD", c.abs, c.sum, c.value)
	c.op("VANDNPD", c.sum, c.abs, c.shift())
	c.op("VORPD", c.literal(liftedNormal), c.shift(), c.shift())
	c.keepWhere(less, c.literal(liftedNormal), c.value, c.shift())
	c.op("VMULPD", c.literal(0x1p60), c.bound, c.sum)
	c.compareBits(less, c.sum, c.value, c.temp, "R12")
	c.op("VMOVAPD", c.shift(), c.product)
	c.op("VMOVAPD", c.zero, c.rest)
	c.absorb()
}

// findEnds follows kernel.Round. It leaves the result in product, and the lanes in doubt in R9.
func (c closer) findEnds() {
	width, centre, above, below := c.value, c.lo, c.product, c.rest
	if c.source == single {
		c.twoSum(c.sum, c.hi, c.lo, c.temp)
		c.charge(c.lo)
		centre = c.sum
	}
	c.op("VANDPD", c.abs, centre, width)
	c.op("VFMADD213PD", c.bound, c.inTemp(c.literal(additionSlack)), width)
	c.keepWhere(notEqual, c.zero, c.bound, width)
	c.op("VADDPD", width, centre, above)
	c.op("VSUBPD", width, centre, below)
	if c.source == single {
		doubt := map[isa]string{ymm: c.temp, zmm: "K3"}[c.isa]
		c.compareEnds(above, below, doubt)
		c.doubtBits(doubt, "R9")
		return
	}
	c.op("VADDPD", c.hi, above, above)
	c.op("VADDPD", c.hi, below, below)
	c.op("VSUBPD", below, above, below)
	c.compareBits(notEqual, c.zero, below, c.temp, "R9")
	if c.lifted {
		c.op("VSUBPD", c.shift(), above, above)
		c.op("VMULPD", c.literal(1/(closeLift*closeLift)), above, above)
		c.op("VANDNPD", c.shift(), c.abs, c.temp)
		c.op("VORPD", c.temp, above, above)
	}
}

func (c closer) inTemp(from string) string {
	c.op("VMOVUPD", from, c.temp)
	return c.temp
}
