package main

import (
	"fmt"
	"slices"
)

// The constants mirror those in package vector.
const (
	// The bits of a form. Each of the two vectors has 0, 1 or 2 terms, of which a second is crossed.
	yTermsShift, withBase, withLo, ofSums, rotation, ofSingles = 2, 1 << 4, 1 << 5, 1 << 6, 1 << 7, 1 << 8

	factorHi, factorLo, factorSize, factorBytes = 0, 16, 32, 64

	combineFloor, combineWidth, singleWidth, lastRoundingWidth = 0x1p-900, 0x1p-96, 0x1p-50, 0x1p-51

	// A number has one of notTinyBits if it is at least 2^-895.
	loShare, notTinyBits = 0x1p-40, 0x78 << 56
	// liftedTie is half the spacing of the subnormal numbers, raised by closeLift twice.
	liftedTie = 0x1p-75
	// tieBits are clear in a float64 that lies midway between two float32s, and in zeros, infinities and the NaNs of float32.
	tieBits = 1<<28 - 1
)

// spillBytes is the room on the stack for constants that find no register.
const spillBytes = 512

// form tells which terms a combination has.
type form struct {
	xTerms, yTerms int
	flags          int
}

func (f form) has(flag int) bool { return f.flags&flag != 0 }

func (v *vectorWriter) combine() {
	forms := []form{
		{1, 0, 0}, {2, 0, 0}, {1, 1, 0}, {2, 1, 0}, {2, 2, 0},
		{1, 0, withBase}, {2, 0, withBase}, {1, 0, withBase | withLo}, {2, 0, withBase | withLo}, {1, 1, withBase | withLo}, {2, 2, withBase | withLo},
		{1, 0, ofSums}, {2, 0, ofSums}, {1, 1, ofSums}, {2, 1, ofSums}, {1, 2, ofSums}, {2, 2, ofSums},
		{1, 1, rotation},
	}
	var kinds []kernelKind
	for _, f := range forms {
		for precision, source := range map[int]element{0: double, ofSingles: single} {
			number := f.xTerms | f.yTerms<<yTermsShift | f.flags | precision
			kinds = append(kinds, kernelKind{number, source, func() { v.newCombiner(f).write() }})
		}
	}
	slices.SortFunc(kinds, func(a, b kernelKind) int { return a.number - b.number })
	v.kernel("combine", spillBytes, []string{
		"factors *[4]factor", "dst unsafe.Pointer", "x unsafe.Pointer", "y unsafe.Pointer", "n int",
		"weight float64", "lifted int", "pairs int", "gaps *Gap", "room int",
	}, []string{"done int", "count int"}, kinds)
}

// combiner writes one form of vector.Combination.Apply. dst is at DI, x at SI and y at DX.
type combiner struct {
	*vectorWriter
	form
	ways    []combineWay
	spilled int

	factors                         []struct{ hi, lo, size string } // by output, and then by term
	abs, four, floor, width, weight string
	more, less                      string
}

// combineWay is the registers for one vector of results.
type combineWay struct {
	index        int
	values       []string // by term
	base, before string
	outputs      []combineOutput
}

// combineOutput ends with the result in lo, and the lanes that are in doubt in doubt.
type combineOutput struct{ offset, sum, lo, doubt string }

func (v *vectorWriter) newCombiner(f form) *combiner {
	c := &combiner{vectorWriter: v, form: f}
	terms, outputs, masks := f.xTerms+f.yTerms, 1, 2
	if f.has(rotation) {
		outputs = 2
	}
	// As many vectors go side by side as leave a register or a slot for each constant.
	perWay, constants := terms+2+3*outputs, 2*outputs*terms+4
	if f.has(withLo) {
		constants += terms
	}
	ways := min(4/outputs, (v.registers-max(constants-spillBytes/v.bytes, 2))/perWay)
	if f.has(ofSums) {
		ways = min(ways, 2) // These are often short.
	}
	for index := range ways {
		way := combineWay{index: index, values: v.vectors(terms), before: v.vector()}
		if f.has(withBase) {
			way.base = v.vector()
		}
		for range outputs {
			out := combineOutput{offset: v.vector(), sum: v.vector(), lo: v.vector()}
			out.doubt = out.sum
			if v.isa == zmm {
				masks++
				out.doubt = fmt.Sprint("K", masks)
			}
			way.outputs = append(way.outputs, out)
		}
		c.ways = append(c.ways, way)
	}
	c.holdConstants(outputs * terms)
	return c
}

// roundsOnce reports whether float32 results come from one rounding in float64, and so need no magnitudes.
func (c *combiner) roundsOnce() bool {
	operands := c.xTerms + c.yTerms
	if c.has(withBase) {
		operands++
	}
	return c.source == single && operands == 2 && !c.has(ofSums)
}

// addsOneProduct reports whether the form is the old value plus one product, whose factor is exact in two words.
func (c *combiner) addsOneProduct() bool { return c.form == form{1, 0, withBase} }

func (c *combiner) holdConstants(factors int) {
	c.load("factors", "AX")
	field := func(i, offset int) string {
		return c.hold(func(to string) { c.broadcastPair(mem(i*factorBytes+offset, "AX"), to) })
	}
	constant := func(from string) string { return c.hold(func(to string) { c.op("VMOVUPD", from, to) }) }
	c.factors = make([]struct{ hi, lo, size string }, factors)
	for i := range c.factors {
		c.factors[i].hi = field(i, factorHi)
	}
	switch {
	case c.roundsOnce():
		c.width, c.floor = constant(c.literal(lastRoundingWidth)), constant(c.pattern(0))
		return
	case c.addsOneProduct():
		c.factors[0].lo, c.floor = field(0, factorLo), constant(c.pattern(notTinyBits))
		c.more, c.less = constant(c.literal(1+loShare)), constant(c.literal(1-loShare))
		return
	}
	c.abs = constant(c.pattern(absBits))
	for i := range c.factors {
		c.factors[i].size = field(i, factorSize)
		if c.has(withLo) && c.source == double {
			c.factors[i].lo = field(i, factorLo)
		}
	}
	if c.has(ofSums) {
		c.weight = c.hold(func(to string) { c.op("VBROADCASTSD", c.args["weight"], to) })
	}
	if c.source == single {
		c.width, c.floor = constant(c.literal(singleWidth/4)), constant(c.pattern(0))
	} else {
		c.width, c.floor = constant(c.literal(combineWidth)), constant(c.literal(combineFloor))
	}
	if c.has(withBase) {
		c.four = constant(c.literal(4))
	}
}

// hold keeps what load puts in a register: there if one is free, and else on the stack.
func (c *combiner) hold(load func(to string)) string {
	if c.taken < c.registers {
		register := c.vector()
		load(register)
		return register
	}
	slot, temp := mem(slotBytes+c.spilled, "SP"), c.ways[0].before
	c.spilled += c.bytes
	if c.spilled > spillBytes {
		panic("out of stack slots")
	}
	load(temp)
	c.op("VMOVUPD", temp, slot)
	return slot
}

// write has a loop for whole vectors that leave no doubt, and one under a mask for all others. R10 counts the gaps.
func (c *combiner) write() {
	whole, masked, done := c.newLabel(), c.newLabel(), c.newLabel()
	c.load("dst", "DI", "x", "SI", "y", "DX", "n", "CX")
	c.op("XORL", "BX", "BX")
	c.op("XORL", "R10", "R10")
	c.label(whole)
	c.whilePlaces(len(c.ways)*c.lanes(), "CX", func() {
		sure := c.newLabel()
		for _, way := range c.ways {
			c.loadValues(way)
		}
		if c.roundsOnce() {
			c.roundIfFarFromTies(sure)
		}
		c.compute(c.ways)
		c.doubts(c.ways, "AX")
		c.op("TESTL", "AX", "AX")
		c.op("JNE", masked)
		c.label(sure)
		for _, way := range c.ways {
			c.store(way)
		}
	})
	c.label(masked)
	c.op("CMPQ", "BX", "CX")
	c.op("JGE", done)
	c.underMask(func() { c.maskedVector(whole, masked, done) })
	c.label(done)
	c.op("CMPQ", "BX", "CX")
	c.op("CMOVQGT", "CX", "BX")
	c.op("MOVQ", "BX", c.args["done"])
	c.op("MOVQ", "R10", c.args["count"])
}

// maskedVector stores the lanes that it can, and lists the others as a gap. It stops if the list is full.
func (c *combiner) maskedVector(whole, masked, done string) {
	way, doubtful, listed := c.ways[0], c.newLabel(), c.newLabel()
	c.lanesBefore("CX", c.lanes(), "R8")
	c.op("MOVQ", "R8", "AX")
	c.setMask()
	c.loadValues(way)
	c.compute(c.ways[:1])
	c.doubts(c.ways[:1], "R9")
	c.op("ANDQ", "R8", "R9")
	c.op("JNE", doubtful)
	c.store(way)
	c.op("ADDQ", imm(c.lanes()), "BX")
	c.op("JMP", whole)

	c.label(doubtful)
	c.settleNaNsAndZeros(way)
	c.spreadToPairs("R9", "R11")
	c.op("TESTQ", "R9", "R9")
	c.op("JEQ", listed)
	c.op("CMPQ", "R10", c.args["room"])
	c.op("JGE", done)
	c.load("gaps", "AX")
	c.op("MOVL", "BX", indexed(0, "AX", "R10", 8))
	c.op("MOVL", "R9", indexed(4, "AX", "R10", 8))
	c.op("INCQ", "R10")
	c.label(listed)
	c.op("MOVQ", "R8", "AX")
	c.op("XORQ", "R9", "AX")
	c.setMask()
	c.store(way)
	c.op("ADDQ", imm(c.lanes()), "BX")
	c.op("JMP", masked)
}

// spreadToPairs sets both bits of each pair that has one set, if the argument pairs has the even bits.
func (v *vectorWriter) spreadToPairs(bits, temp string) {
	v.op("MOVQ", bits, temp)
	v.op("SHRQ", "$1", temp)
	v.op("ORQ", bits, temp)
	v.op("ANDQ", v.args["pairs"], temp)
	v.op("LEAQ", indexed(0, temp, temp, 2), temp)
	v.op("ORQ", temp, bits)
}

// doubts sets a register to the bits of the lanes that are in doubt in any output of some ways.
func (c *combiner) doubts(ways []combineWay, to string) {
	all := ways[0].outputs[0].doubt
	for _, way := range ways {
		for _, out := range way.outputs {
			if out.doubt != all {
				c.addDoubt(out.doubt, all)
			}
		}
	}
	c.doubtBits(all, to)
}

// doubtBits reads what compareEnds has left.
func (v *vectorWriter) doubtBits(doubt, to string) {
	switch {
	case v.isa == zmm:
		v.op("KMOVB", doubt, to)
	case v.source == single:
		v.op("VMOVMSKPS", low(doubt), to)
	default:
		v.op("VMOVMSKPD", doubt, to)
	}
}

func (c *combiner) store(way combineWay) {
	for i, out := range way.outputs {
		c.put(out.lo, c.operand([]string{"DI", "DX"}[i], way.index), way.before)
	}
}

// word addresses a word of the sums that stand for x.
func (c *combiner) word(way combineWay, distance int) string {
	return indexed(distance+way.index*c.bytes, "SI", "BX", 8)
}

func (c *combiner) isSum(term int) bool { return c.has(ofSums) && term < c.xTerms }

func (c *combiner) isCrossed(term int) bool {
	return term == 1 && c.xTerms == 2 || term == c.xTerms+1
}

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
	c.ifLifted(ways, c.raise)
	c.interleave(len(ways), func(way int, aside *writer) {
		own := c.writer
		c.writer = aside
		c.sum(ways[way])
		c.writer = own
	})
	c.ifLifted(ways, c.lower)
}

func (c *combiner) sum(way combineWay) {
	if c.source == double && c.addsOneProduct() {
		c.sumOneProduct(way)
		return
	}
	if !c.roundsOnce() {
		c.measure(way)
	}
	for i, out := range way.outputs {
		if c.source == single {
			c.sumInOneWord(way, i)
		} else {
			c.sumFromOffset(way, i)
		}
		c.compareEnds(out.lo, way.before, out.doubt)
	}
}

// ifLifted writes a step that only the kernel's argument lifted calls for.
func (c *combiner) ifLifted(ways []combineWay, step func(way combineWay)) {
	if c.source == single || c.has(ofSums) {
		return
	}
	skip := c.newLabel()
	c.op("CMPQ", c.args["lifted"], "$0")
	c.op("JEQ", skip)
	for _, way := range ways {
		step(way)
	}
	c.label(skip)
}

func (c *combiner) raise(way combineWay) {
	for _, value := range way.values {
		c.op("VMULPD", c.literal(closeLift), value, value)
	}
	if c.has(withBase) {
		c.op("VMULPD", c.literal(closeLift*closeLift), way.base, way.base)
	}
}

// lower scales the results back. That rounds a subnormal one again, which leaves doubt only on a tie.
func (c *combiner) lower(way combineWay) {
	for _, out := range way.outputs {
		c.op("VMOVAPD", out.lo, way.before)
		c.op("VMULPD", c.literal(1/(closeLift*closeLift)), out.lo, out.lo)
		c.op("VFMSUB231PD", c.literal(closeLift*closeLift), out.lo, way.before)
		c.op("VANDPD", c.pattern(absBits), way.before, way.before)
		onTie := map[isa]string{ymm: way.before, zmm: "K2"}[c.isa]
		c.op("VCMPPD", equal, c.literal(liftedTie), way.before, onTie)
		c.addDoubt(onTie, out.doubt)
	}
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
		c.op("VPTESTMQ", c.floor, sum, out.doubt)
		c.op("VCMPPD", equal, below, out.lo, out.doubt, out.doubt)
		c.op("KNOTB", out.doubt, out.doubt)
		return
	}
	c.op("VANDPD", c.floor, sum, out.doubt)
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

// sumFromOffset leaves the ends of the interval in lo and before.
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
		if c.has(withLo) {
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
	c.widenBy(out.offset, out.lo, way.before)
	c.op("VADDPD", out.sum, out.lo, out.lo)
	c.op("VADDPD", out.sum, way.before, way.before)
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

// sumInOneWord is sumFromOffset for float32s.
func (c *combiner) sumInOneWord(way combineWay, output int) {
	out := way.outputs[output]
	c.chainInOneWord(way, output)
	if c.roundsOnce() {
		c.widenBy(out.lo, out.lo, way.before)
	} else {
		c.widenBy(out.offset, out.lo, way.before)
	}
}

// widenBy moves centre up by a share of size, and sets other as far below. centre may be size.
func (c *combiner) widenBy(size, centre, other string) {
	c.op("VMOVAPD", centre, other)
	c.op("VFNMADD231PD", c.width, size, other)
	c.op("VFMADD231PD", c.width, size, centre)
}

// narrow rounds a register to float32s, in its half.
func (v *vectorWriter) narrow(register string) {
	v.op(map[isa]string{ymm: "VCVTPD2PSY", zmm: "VCVTPD2PS"}[v.isa], register, v.halfOf(register))
}

// compareEnds rounds two ends to the source's type, and sets doubt where they differ or are NaNs. With AVX2, doubt is a third register.
func (v *vectorWriter) compareEnds(above, below, doubt string) {
	if v.source == double {
		v.op("VCMPPD", notEqual, above, below, doubt)
		return
	}
	v.narrow(above)
	v.narrow(below)
	above, below = v.halfOf(above), v.halfOf(below)
	if v.isa == zmm {
		v.op("VCMPPS", equal, above, below, doubt)
		v.op("VPCMPD", equal, above, below, doubt, doubt) // Zeros may differ in sign.
		v.op("KNOTB", doubt, doubt)
		return
	}
	v.op("VCMPPS", notEqual, above, below, low(doubt))
	v.op("VXORPS", above, below, below)
	v.op("VORPS", below, low(doubt), low(doubt))
}

// compareBits sets a general register to the lanes in which a comparison of b with a holds. It overwrites temp.
func (v *vectorWriter) compareBits(predicate, a, b, temp, to string) {
	if v.isa == zmm {
		v.op("VCMPPD", predicate, a, b, "K2")
		v.op("KMOVB", "K2", to)
	} else {
		v.op("VCMPPD", predicate, a, b, temp)
		v.op("VMOVMSKPD", temp, to)
	}
}

// settleNaNsAndZeros takes from the doubts in R9 the lanes with a NaN among their inputs, and those with only zeros.
func (c *combiner) settleNaNsAndZeros(way combineWay) {
	inputs := slices.Clone(way.values)
	if c.has(withBase) {
		inputs = append(inputs, way.base)
	}
	c.op("XORL", "R12", "R12")
	for term, input := range inputs {
		if !c.isSum(term) || c.source == single { // A NaN in a sum from an offset may only stand for drift.
			c.compareBits(unordered, input, input, way.before, "R11")
			c.op("ORQ", "R11", "R12")
		}
	}
	c.op("MOVQ", "R12", "AX")
	c.setMask()
	for _, out := range way.outputs {
		c.setNaNs(out.lo, way.before)
	}
	if c.source == double {
		c.findZeros(way, inputs)
	}
	c.op("NOTQ", "R12")
	c.op("ANDQ", "R12", "R9")
}

// findZeros adds to R12 the lanes whose inputs are all zeros, with finite factors, and makes their results +0.
func (c *combiner) findZeros(way combineWay, inputs []string) {
	all := way.outputs[0].sum
	c.op("VMOVUPD", c.pattern(0), all)
	if c.has(ofSums) {
		c.op("VMOVUPD", c.word(way, offsetWord), all)
		c.op("VORPD", c.word(way, lowWord), all, all)
	}
	if c.has(ofSums) && c.xTerms == 2 {
		c.swapPairs(all, way.before)
		c.op("VORPD", way.before, all, all)
	}
	for _, input := range inputs {
		c.op("VORPD", input, all, all)
	}
	for _, out := range way.outputs {
		c.op("VSUBPD", out.offset, out.offset, way.before)
		c.op("VORPD", way.before, all, all)
	}
	c.compareBits(equal, c.pattern(0), all, way.before, "AX")
	c.op("ORQ", "AX", "R12")
	c.op("NOTQ", "AX")
	c.setMask()
	for _, out := range way.outputs {
		c.keepMasked(out.lo, out.lo)
	}
}

// setNaNs puts the canonical NaN in the lanes of the current mask, in a register of the source's elements.
func (v *vectorWriter) setNaNs(register, temp string) {
	mask, nan := mem(0, "AX"), v.pattern(v.source.nan)
	if v.source == single {
		register, temp, mask = v.halfOf(register), v.halfOf(temp), mem(32, "AX")
	}
	if v.isa == zmm {
		v.op(v.source.mnemonic("VMOVUPD"), nan, "K1", register)
		return
	}
	v.op("VMOVUPD", mask, temp)
	v.op(v.source.mnemonic("VBLENDVPD"), temp, nan, register, register)
}
