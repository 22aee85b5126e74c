package main

import (
	"fmt"
	"slices"
)

// The constants mirror those in package vector.
const (
	// The bits of a form. Each of the two vectors has 0, 1 or 2 terms, of which a second is crossed.
	yTermsShift, withBase, withLo, ofSums, rotation, ofSingles = 2, 1 << 4, 1 << 5, 1 << 6, 1 << 7, 1 << 8

	factorHi, factorLo, factorSize, factorCoarseness, factorSign, factorBytes = 0, 16, 32, 64, 80, 96

	combineFloor, combineWidth, singleWidth, lastRoundingWidth = 0x1p-900, 0x1p-96, 0x1p-50, 0x1p-51

	// A number has one of notTinyBits if it is at least 2^-895.
	loShare, notTinyBits = 0x1p-40, 0x78 << 56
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
	more, less, notTiny, lastWidth  string
	spares                          [2]string // registers beside those of the first way
	careful                         bool      // whether the steps are those of carefulVector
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
	if ways > 1 {
		c.spares = [2]string{c.ways[1].before, c.ways[1].values[0]}
	} else {
		c.spares = [2]string{v.vector(), v.vector()}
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
	return c.source == single && operands == 2 && !c.has(ofSums) && !c.careful
}

// addsOneProduct reports whether the form is the old value plus one product, whose factor is exact in two words. It is never lifted.
func (c *combiner) addsOneProduct() bool { return c.form == form{1, 0, withBase} && c.source == double }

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
	// Where the whole loop has a shorter way, only the careful one needs the rest, and reads it from memory.
	usual := constant
	switch {
	case c.roundsOnce():
		c.lastWidth, usual = constant(c.literal(lastRoundingWidth)), func(from string) string { return from }
	case c.addsOneProduct():
		c.factors[0].lo, c.notTiny = field(0, factorLo), constant(c.pattern(notTinyBits))
		c.more, c.less = constant(c.literal(1+loShare)), constant(c.literal(1-loShare))
		usual = func(from string) string { return from }
	}
	c.abs = usual(c.pattern(absBits))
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
		c.width, c.floor = usual(c.literal(singleWidth/4)), constant(c.pattern(0))
	} else {
		c.width, c.floor = usual(c.literal(combineWidth)), usual(c.literal(combineFloor))
	}
	if c.has(withBase) {
		c.four = usual(c.literal(4))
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

// write has a loop for whole vectors, one under a mask for the last few, and a careful one for those that leave doubt. R10 counts the gaps.
func (c *combiner) write() {
	whole, doubted, done := c.newLabel(), c.newLabel(), c.newLabel()
	c.load("dst", "DI", "x", "SI", "y", "DX", "n", "CX")
	c.op("XORL", "BX", "BX")
	c.op("XORL", "R10", "R10")
	c.op("MOVQ", "$-1", "R13")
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
		c.op("JNE", doubted)
		c.label(sure)
		for _, way := range c.ways {
			c.store(way)
		}
	})
	c.underMask(func() { c.lastVectors(doubted, done) })
	c.label(doubted)
	c.carefulRun(done)
	c.op("JMP", whole)
	c.label(done)
	c.op("CMPQ", "BX", "CX")
	c.op("CMOVQGT", "CX", "BX")
	c.op("MOVQ", "BX", c.args["done"])
	c.op("MOVQ", "R10", c.args["count"])
}

// lastVectors leaves lifted sums to the careful loop.
func (c *combiner) lastVectors(doubted, done string) {
	way, next := c.ways[0], c.newLabel()
	c.label(next)
	c.op("CMPQ", "BX", "CX")
	c.op("JGE", done)
	c.op("CMPQ", c.args["lifted"], "$0")
	c.op("JNE", doubted)
	c.maskFromHere()
	c.loadValues(way)
	c.computeWay(way, false)
	c.doubts(c.ways[:1], "R9")
	c.op("ANDQ", "R8", "R9")
	c.op("JNE", doubted)
	c.storeSome(way)
	c.op("ADDQ", imm(c.lanes()), "BX")
	c.op("JMP", next)
}

// maskFromHere sets R8 and the current mask to the lanes that exist.
func (c *combiner) maskFromHere() {
	c.lanesBefore("CX", c.lanes(), "R8")
	c.op("MOVQ", "R8", "AX")
	c.setMask()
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
