package main

// These are the steps by which a combiner finds its results.

// roundIfFarFromTies finds the results and jumps to sure, unless some sum has none of tieBits. It keeps the inputs.
func (c *combiner) roundIfFarFromTies(sure string) {
	near, all := c.newLabel(), c.ways[0].outputs[0].doubt
	into := []string{all} // The first test takes no mask, so that it does not wait for the round before.
	if c.isa == ymm {
		c.op("VXORPD", all, all, all)
	}
	for _, way := range c.ways {
		for i, out := range way.outputs {
			c.chainInOneWord(way, i)
			if c.isa == zmm {
				c.op("VPTESTMQ", append([]string{c.pattern(tieBits), out.lo}, into...)...)
				into = []string{all, all}
				continue
			}
			c.op("VPAND", c.pattern(tieBits), out.lo, way.before)
			c.op("VPCMPEQQ", c.floor, way.before, way.before)
			c.op("VORPD", way.before, all, all)
		}
	}
	if c.isa == zmm {
		c.op("KORTESTB", all, all)
		c.op("JCC", near)
	} else {
		c.op("VTESTPD", all, all)
		c.op("JNE", near)
	}
	for _, way := range c.ways {
		for _, out := range way.outputs {
			c.narrow(out.lo)
		}
	}
	c.op("JMP", sure)
	c.label(near)
}

// compute finds the results of some ways, whose values are loaded.
func (c *combiner) compute(ways []combineWay) {
	c.eitherScale(func(lifted bool) {
		c.interleave(len(ways), func(way int, aside *writer) {
			own := c.writer
			c.writer = aside
			c.computeWay(ways[way], lifted)
			c.writer = own
		})
	})
}

// eitherScale writes some steps twice, if the kernel's argument lifted can call for that.
func (c *combiner) eitherScale(steps func(lifted bool)) {
	if c.source == single || c.addsOneProduct() {
		steps(false)
		return
	}
	plain, done := c.newLabel(), c.newLabel()
	c.op("CMPQ", c.args["lifted"], "$0")
	c.op("JEQ", plain)
	steps(true)
	c.op("JMP", done)
	c.label(plain)
	steps(false)
	c.label(done)
}

func (c *combiner) computeWay(way combineWay, lifted bool) {
	if c.addsOneProduct() && !c.careful {
		c.sumOneProduct(way)
		return
	}
	if lifted {
		c.raise(way)
	}
	if !c.roundsOnce() {
		c.measure(way)
	}
	if c.careful {
		c.findInexact(way)
	}
	for i, out := range way.outputs {
		if c.source == single {
			c.chainInOneWord(way, i)
		} else {
			c.sumFromOffset(way, i)
		}
		if c.careful {
			c.spareExact(out)
		}
		if lifted {
			c.lowerEnds(way, out)
		} else {
			c.findEnds(way, out)
		}
	}
}

// raise leaves sums as they are, since they come raised.
func (c *combiner) raise(way combineWay) {
	for term, value := range way.values {
		if !c.isSum(term) {
			c.op("VMULPD", c.literal(closeLift), value, value)
		}
	}
	if c.has(withBase) {
		c.op("VMULPD", c.literal(closeLift*closeLift), way.base, way.base)
	}
}

// findEnds rounds both ends of an output's interval, and compares them.
func (c *combiner) findEnds(way combineWay, out combineOutput) {
	if c.roundsOnce() {
		c.widenBy(c.lastWidth, out.lo, out.lo, way.before)
	} else {
		c.widenBy(c.width, out.offset, out.lo, way.before)
	}
	if c.source == double {
		c.op("VADDPD", out.sum, out.lo, out.lo)
		c.op("VADDPD", out.sum, way.before, way.before)
	}
	c.compareEnds(out.lo, way.before, out.doubt)
}

// lowerEnds is findEnds for a raised sum. What scaling back takes from its high word joins the low one, so that an FMA rounds once.
func (c *combiner) lowerEnds(way combineWay, out combineOutput) {
	const raised = closeLift * closeLift
	lowered, below := out.sum, way.before
	c.op("VMOVAPD", out.sum, below)
	c.op("VMULPD", c.literal(1/raised), out.sum, lowered)
	c.op("VFNMADD231PD", c.literal(raised), lowered, below)
	c.op("VADDPD", below, out.lo, out.lo)
	c.op("VANDPD", c.abs, out.lo, below)
	c.op("VFMADD231PD", c.literal(additionSlack/combineWidth), below, out.offset)
	c.widenBy(c.width, out.offset, out.lo, below)
	c.op("VFMADD132PD", c.literal(1/raised), lowered, out.lo)
	c.op("VFMADD132PD", c.literal(1/raised), lowered, below)
	// Zeros may differ in sign.
	if c.isa == zmm {
		c.op("VCMPPD", equal, out.lo, below, out.doubt)
		c.op("VPCMPQ", equal, out.lo, below, out.doubt, out.doubt)
		c.op("KNOTB", out.doubt, out.doubt)
		return
	}
	c.op("VCMPPD", notEqual, out.lo, below, out.doubt)
	c.op("VXORPD", out.lo, below, below)
	c.addDoubt(below, out.doubt)
}

func (c *combiner) addDoubt(more, doubt string) {
	c.op(map[isa]string{ymm: "VORPD", zmm: "KORB"}[c.isa], more, doubt, doubt)
}

// sumOneProduct needs no magnitudes, since lo errs by a small share of itself or else cannot move the result. It keeps the inputs.
func (c *combiner) sumOneProduct(way combineWay) {
	out, f, value := way.outputs[0], c.factors[0], way.values[0]
	product, sum, part := out.offset, out.sum, way.before
	c.op("VMULPD", f.hi, value, product)
	c.op("VADDPD", way.base, product, sum)
	c.op("VSUBPD", way.base, sum, part)
	c.op("VSUBPD", part, sum, out.lo)
	c.op("VSUBPD", out.lo, way.base, out.lo)
	c.op("VSUBPD", part, product, part)
	c.op("VADDPD", part, out.lo, out.lo)
	c.op("VMOVAPD", product, part)
	c.op("VFMSUB231PD", f.hi, value, part)
	c.op("VFMADD231PD", f.lo, value, part)
	c.op("VADDPD", part, out.lo, out.lo)

	below := part
	c.op("VMOVAPD", sum, below)
	c.op("VFMADD231PD", c.less, out.lo, below)
	c.op("VFMADD132PD", c.more, sum, out.lo)
	if c.isa == zmm {
		c.op("VPTESTMQ", c.notTiny, sum, out.doubt)
		c.op("VCMPPD", equal, below, out.lo, out.doubt, out.doubt)
		c.op("KNOTB", out.doubt, out.doubt)
		return
	}
	c.op("VANDPD", c.notTiny, sum, out.doubt)
	c.op("VPCMPEQQ", c.pattern(0), out.doubt, out.doubt)
	c.op("VCMPPD", notEqual, below, out.lo, below)
	c.addDoubt(below, out.doubt)
}

func (c *combiner) loadValues(way combineWay) {
	for term, value := range way.values {
		switch {
		case c.isCrossed(term):
			c.swapPairs(way.values[term-1], value)
		case c.isSum(term):
			c.op("VMOVUPD", c.word(way, 0), value)
			c.op("VSUBPD", c.word(way, offsetWord), value, value)
		case term == 0:
			c.fetch(c.operand("SI", way.index), value)
		default:
			c.fetch(c.operand("DX", way.index), value)
		}
	}
	if c.has(withBase) {
		c.fetch(c.operand("DI", way.index), way.base)
	}
}

// errorScale loads the number to which the error of the sums is proportional.
func (c *combiner) errorScale(way combineWay, to string) {
	if c.source == single {
		c.op("VSQRTPD", c.word(way, lowWord), to)
	} else {
		c.op("VMOVUPD", c.word(way, offsetWord), to)
	}
}

// measure sets each offset to the floor plus four times the magnitudes of the terms.
func (c *combiner) measure(way combineWay) {
	for _, out := range way.outputs {
		c.op("VMOVUPD", c.floor, out.offset)
	}
	for term, value := range way.values {
		if c.isCrossed(term) {
			c.swapPairs(way.before, way.before)
		} else {
			c.op("VANDPD", c.abs, value, way.before)
		}
		if c.isSum(term) && !c.isCrossed(term) {
			temp := way.outputs[0].sum
			c.errorScale(way, temp)
			c.op("VFMADD231PD", c.weight, temp, way.before)
		}
		for i, out := range way.outputs {
			c.op("VFMADD231PD", c.factors[i*len(way.values)+term].size, way.before, out.offset)
		}
	}
	if c.has(withBase) {
		c.op("VANDPD", c.abs, way.base, way.before)
		c.op("VFMADD231PD", c.four, way.before, way.outputs[0].offset)
	}
}

// sumFromOffset leaves two words, in sum and lo.
func (c *combiner) sumFromOffset(way combineWay, output int) {
	out, factors := way.outputs[output], c.factors[output*len(way.values):]
	if c.has(withBase) {
		c.op("VADDPD", way.base, out.offset, out.sum)
		c.op("VSUBPD", out.sum, out.offset, out.lo)
		c.op("VADDPD", way.base, out.lo, out.lo)
	} else {
		c.op("VMOVAPD", out.offset, out.sum)
	}
	for term, value := range way.values {
		rest, starts := way.before, term == 0 && !c.has(withBase)
		if starts {
			rest = out.lo
		}
		c.op("VMOVAPD", out.sum, rest)
		c.op("VFMADD231PD", factors[term].hi, value, out.sum)
		c.op("VSUBPD", out.sum, rest, rest)
		c.op("VFMADD231PD", factors[term].hi, value, rest)
		if factors[term].lo != "" {
			c.op("VFMADD231PD", factors[term].lo, value, rest)
		}
		if !starts {
			c.op("VADDPD", rest, out.lo, out.lo)
		}
		if !c.isSum(term) {
			continue
		}
		c.op("VMOVUPD", c.word(way, lowWord), way.before)
		if c.isCrossed(term) {
			c.swapPairs(way.before, way.before)
		}
		c.op("VFMADD231PD", factors[term].hi, way.before, out.lo)
	}
	c.op("VSUBPD", out.offset, out.sum, out.sum)
}

func (c *combiner) chainInOneWord(way combineWay, output int) {
	out, start := way.outputs[output], c.floor
	if c.has(withBase) {
		start = way.base
	}
	c.op("VMOVUPD", start, out.lo)
	for term, value := range way.values {
		c.op("VFMADD231PD", c.factors[output*len(way.values)+term].hi, value, out.lo)
	}
}

// widenBy moves centre up by a share of size, and sets other as far below. centre may be size.
func (c *combiner) widenBy(share, size, centre, other string) {
	c.op("VMOVAPD", centre, other)
	c.op("VFNMADD231PD", share, size, other)
	c.op("VFMADD231PD", share, size, centre)
}
