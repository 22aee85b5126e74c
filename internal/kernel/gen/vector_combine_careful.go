package main

// These are a combiner's steps for the vectors that its other loops have doubted.

// The constants mirror those in package vector.
const baseCoarseness, singleBaseCoarseness = 0x1p-49, 1

// longestRun is the most places that go carefully before the whole loop is tried again.
const longestRun = 1024

// carefulRun takes the R12 places up to R13. They are twice as many as last time if the whole loop has failed at once.
func (c *combiner) carefulRun(done string) {
	next := c.newLabel()
	c.op("ADDQ", "R12", "R12")
	c.op("CMPQ", "R12", imm(longestRun))
	c.op("CMOVQGT", c.table([]uint64{longestRun}), "R12")
	c.op("CMPQ", "BX", "R13")
	c.op("CMOVQGT", c.table([]uint64{uint64(len(c.ways) * c.lanes())}), "R12")
	c.op("LEAQ", indexed(0, "BX", "R12", 1), "R13")
	c.label(next)
	c.careful = true
	c.underMask(func() { c.carefulVector(done) })
	c.careful = false
	c.op("ADDQ", imm(c.lanes()), "BX")
	c.op("CMPQ", "BX", "CX")
	c.op("JGE", done)
	c.op("CMPQ", "BX", "R13")
	c.op("JLT", next)
}

// carefulVector stores the lanes that it can, and lists the others as a gap. It stops if the list is full.
func (c *combiner) carefulVector(done string) {
	way, listed, sure := c.ways[0], c.newLabel(), c.newLabel()
	c.maskFromHere()
	c.load("factors", "R11")
	c.loadValues(way)
	c.eitherScale(func(lifted bool) { c.computeWay(way, lifted) })
	c.doubts(c.ways[:1], "R9")
	c.op("ANDQ", "R8", "R9")
	c.op("JEQ", sure)

	c.op("CMPQ", "R10", c.args["room"])
	c.op("JGE", done)
	c.settleNotFinite(way)
	c.spreadToPairs("R9", "R11")
	c.op("TESTQ", "R9", "R9")
	c.op("JEQ", listed)
	c.load("gaps", "AX")
	c.op("MOVL", "BX", indexed(0, "AX", "R10", 8))
	c.op("MOVL", "R9", indexed(4, "AX", "R10", 8))
	c.op("INCQ", "R10")
	c.label(listed)
	c.op("XORQ", "R9", "R8")
	c.op("MOVQ", "R8", "AX")
	c.setMask()
	c.label(sure)
	c.storeSome(way)
}

// storeSome stores the lanes in R8, which are those of the current mask. AVX2's masked stores are slow on Zen.
func (c *combiner) storeSome(way combineWay) {
	if c.isa == zmm {
		c.store(way)
		return
	}
	some, stored := c.newLabel(), c.newLabel()
	c.op("CMPQ", "R8", imm(1<<c.lanes()-1))
	c.op("JNE", some)
	c.masked = false
	c.store(way)
	c.masked = true
	c.op("JMP", stored)
	c.label(some)
	c.store(way)
	c.label(stored)
}

// field fills a register with a pair of one of the factors, which lie at R11.
func (c *combiner) field(factor, offset int, to string) string {
	c.broadcastPair(mem(factor*factorBytes+offset, "R11"), to)
	return to
}

// findInexact finds the lanes in which the sum may lose something: in the first spare register with AVX2, and else all but K2.
// It needs the offsets, and overwrites the other registers of the first output.
func (c *combiner) findInexact(way combineWay) {
	first := way.outputs[0]
	size, inexact, coarse, part, rounded := first.offset, c.spares[0], first.sum, first.lo, way.before
	if len(way.outputs) > 1 {
		size = c.spares[1]
		c.op("VADDPD", first.offset, way.outputs[1].offset, size)
	}
	if c.isa == zmm {
		c.op("KMOVB", "K1", "K2")
	} else {
		c.op("VXORPD", inexact, inexact, inexact)
	}
	needEqual := func(a, b string) {
		if c.isa == zmm {
			c.op("VCMPPD", equal, a, b, "K2", "K2")
			return
		}
		c.op("VCMPPD", notEqual, a, b, b)
		c.op("VORPD", b, inexact, inexact)
	}
	// A number is a multiple of the last place of coarse if it is larger, or survives being added to it.
	needMultiple := func(x string) {
		c.op("VANDPD", c.abs, x, part)
		c.op("VMINPD", part, coarse, part)
		c.op("VADDPD", coarse, part, rounded)
		c.op("VSUBPD", coarse, rounded, rounded)
		c.op("VMAXPD", c.pattern(0), rounded, rounded) // A NaN gives way, so that a zero always passes.
		needEqual(part, rounded)
	}
	for term, value := range way.values {
		if !c.isSum(term) {
			c.op("VMULPD", size, c.field(term, factorCoarseness, coarse), coarse)
			needMultiple(value)
			continue
		}
		c.op("VMOVUPD", c.word(way, map[element]int{single: lowWord, double: offsetWord}[c.source]), rounded)
		if c.isCrossed(term) {
			c.swapPairs(rounded, rounded)
		}
		needEqual(c.pattern(0), rounded)
	}
	if c.has(withBase) {
		c.op("VMULPD", c.literal(map[element]float64{single: singleBaseCoarseness, double: baseCoarseness}[c.source]), size, coarse)
		needMultiple(way.base)
	}
}

// spareExact takes the width from the intervals of the exact lanes, and makes their zeros +0.
func (c *combiner) spareExact(out combineOutput) {
	if c.isa == zmm {
		c.op("VMOVUPD", c.pattern(0), "K2", out.offset)
	} else {
		c.op("VANDPD", c.spares[0], out.offset, out.offset)
	}
	if c.source == single {
		c.op("VADDPD", c.floor, out.lo, out.lo)
	}
}

// settleNotFinite sums with the factors' signs, and takes from the doubts in R9 the lanes in which that is not finite.
// A sum from an offset tells nothing of that, so beside one only a NaN counts.
func (c *combiner) settleNotFinite(way combineWay) {
	c.loadValues(way)
	total, temp, onlyNaN := c.spares[0], way.before, c.has(ofSums) && c.source == double
	c.op("MOVQ", "$-1", bitsSlot)
	for i, out := range way.outputs {
		c.op("VXORPD", total, total, total)
		if c.has(withBase) {
			c.op("VMOVAPD", way.base, total)
		}
		for term, value := range way.values {
			if !c.isSum(term) || !onlyNaN {
				c.op("VFMADD231PD", c.field(i*len(way.values)+term, factorSign, temp), value, total)
			}
		}
		if onlyNaN {
			c.op("VMOVAPD", total, c.spares[1])
		} else {
			c.op("VSUBPD", total, total, c.spares[1])
		}
		c.compareBits(unordered, total, total, temp, "R14")
		c.compareBits(unordered, c.spares[1], c.spares[1], temp, "AX")
		c.op("ANDQ", "AX", bitsSlot)
		if c.source == single {
			c.narrow(total)
		}
		c.setMask()
		c.blend(total, out.lo, temp)
		c.op("MOVQ", "R14", "AX")
		c.setMask()
		c.blend(c.pattern(c.source.nan), out.lo, temp)
	}
	c.op("NOTQ", bitsSlot)
	c.op("ANDQ", bitsSlot, "R9")
}

// blend copies the lanes of the current mask to a register of the source's elements.
func (v *vectorWriter) blend(from, to, temp string) {
	mask := mem(0, "AX")
	if v.source == single {
		to, temp, mask = v.halfOf(to), v.halfOf(temp), mem(32, "AX")
		if from[:1] == v.prefix {
			from = v.halfOf(from)
		}
	}
	if v.isa == zmm {
		v.op(v.source.mnemonic("VMOVUPD"), from, "K1", to)
		return
	}
	v.op("VMOVUPD", mask, temp)
	v.op(v.source.mnemonic("VBLENDVPD"), temp, from, to, to)
}
