package main

// The kernels on vector.Lines count in parts, and their strides in bytes. Line i has the places from
// from + i·parts to to + i·parts − 1 that lie in the range from 0 to length − 1.
var linesParams = []string{
	"high *float64", "a unsafe.Pointer", "start int", "stride int", "curve int", "count int", "length int",
	"from int", "to int", "x unsafe.Pointer", "signs *[4]uint64", "keep uint64",
}

// loadLines leaves the first line in SI, its stride in R8, its ends in R9 and R10, and the count in R11.
func (s *summer) loadLines() {
	s.load("a", "SI", "stride", "R8", "from", "R9", "to", "R10", "count", "R11", "x", "DX")
	s.op("ADDQ", s.args["start"], "SI")
}

func (s *summer) nextLine() {
	s.op("ADDQ", "R8", "SI")
	s.op("ADDQ", s.args["curve"], "R8")
}

// lanesOfLine stores the bits of the places that the current line has, among so many from BX − lead on. It overwrites CX.
func (s *summer) lanesOfLine(lead, places int) {
	for _, end := range []struct{ register, op string }{{"R10", "MOVQ"}, {"R9", "SUBQ"}} {
		s.op("LEAQ", mem(lead, end.register), "AX")
		s.op("SUBQ", "BX", "AX")
		s.powerOfTwo(places, "CX")
		s.op(end.op, "CX", bitsSlot)
	}
}

// endOfLine sets CX to where a line ends, which comes so many after the current one.
func (s *summer) endOfLine(later int) {
	s.op("LEAQ", mem(later*s.parts, "R10"), "CX")
	s.op("CMPQ", "CX", s.args["length"])
	s.op("CMOVQGT", s.args["length"], "CX")
}

func (v *vectorWriter) along() {
	v.kernel("along", 0, linesParams, nil, sumKinds(func(step sumStep, parts int) {
		const chains = 4
		s := v.newSummer(step, parts, chains, 0)
		s.loadLines()
		s.load("high", "DI")
		for _, lines := range []int{chains / parts, 1} {
			s.countDown("R11", lines, func() { s.alongGroup([]string{"R12", "R13", "R14", "R15"}[:lines]) })
		}
	}))
}

// alongGroup adds the dot products of some lines to their sums, at DI.
func (s *summer) alongGroup(lines []string) {
	chains, last := s.chains[:len(lines)*s.parts], len(lines)-1
	for _, line := range lines {
		s.op("MOVQ", "SI", line)
		s.nextLine()
	}
	for i, c := range chains {
		s.clear(c.high, c.low, c.drift)
		if s.step == fromOffset {
			s.op("VBROADCASTSD", mem(8*i, "DI"), c.high)
		}
	}
	top, edge, done := s.newLabel(), s.newLabel(), s.newLabel()
	s.op("XORL", "BX", "BX")
	s.op("TESTQ", "R9", "R9")
	s.op("CMOVQGT", "R9", "BX")
	s.label(top)
	s.op("LEAQ", mem(last*s.parts, "R9"), "AX")
	s.op("CMPQ", "BX", "AX")
	s.op("JLT", edge)
	s.endOfLine(0)
	s.whilePlaces(s.lanes(), "CX", func() {
		s.op("IMUL3Q", imm(len(lines)), "R8", "AX") // to the next group
		s.op("LEAQ", indexed(0, "AX", "BX", s.source.size), "AX")
		for _, line := range lines {
			s.op("PREFETCHT1", indexed(0, line, "AX", 1))
		}
		s.alongStep(lines, chains)
	})
	s.label(edge)
	s.endOfLine(last)
	s.op("CMPQ", "BX", "CX")
	s.op("JGE", done)
	s.alongEdge(lines, chains)
	s.op("ADDQ", imm(s.lanes()), "BX")
	s.op("JMP", top)
	s.label(done)
	s.addToSums(chains)
	s.op("ADDQ", imm(8*len(chains)), "DI")
	s.op("ADDQ", imm(len(chains)), "R9")
	s.op("ADDQ", imm(len(chains)), "R10")
}

// alongStep takes one vector of each line. The second chain of a complex line meets x with its pairs swapped.
func (s *summer) alongStep(lines []string, chains []laneSums) {
	s.factor(s.operand("DX", 0), s.x)
	for part := range s.parts {
		if part == 1 {
			s.swapPairs(s.x, s.x)
		}
		for i, line := range lines {
			s.add(chains[i*s.parts+part], s.first(i, part, s.operand(line, 0)), s.x)
		}
	}
}

// alongEdge is alongStep where some line lacks some place. Each line's places lie one entry after those of the line before.
func (s *summer) alongEdge(lines []string, chains []laneSums) {
	const lead = 8
	s.lanesOfLine(lead, lead+s.lanes())
	s.lanesBefore(s.args["length"], s.lanes(), "CX")
	for i := range lines {
		s.op("MOVQ", bitsSlot, "AX")
		s.op("SHRQ", imm(lead-i*s.parts), "AX")
		s.op("ANDQ", "CX", "AX")
		s.setMask()
		s.underMask(func() { s.alongStep(lines[i:i+1], chains[i*s.parts:]) })
	}
}

// addToSums adds all lanes of each chain to its sum, at DI.
func (s *summer) addToSums(chains []laneSums) {
	s.load("signs", "AX")
	for i, c := range chains {
		if s.step == fromOffset {
			s.op("VBROADCASTSD", mem(8*i, "DI"), s.x)
		}
		s.endChain(c, s.x, i%s.parts)
	}
	s.eachWord(chains, s.joinLanes)
	prefix, move := "X", "VMOVUPD"
	switch len(chains) {
	case 1:
		move = "VMOVSD"
	case 4:
		prefix = ymm.prefix
	}
	c, before := chains[0].as(prefix), prefix+s.before[1:]
	s.op(move, mem(lowWord, "DI"), before)
	s.op("VADDPD", before, c.low, c.low)
	s.op(move, mem(0, "DI"), before)
	s.op("VADDPD", before, c.high, c.high)
	switch s.step {
	case fromOffset:
		s.noteDrift(c, before)
		s.settle(c)
	case withRunningBound:
		s.op("VFMADD231PD", c.high, c.high, c.low)
	case measuring:
	}
	s.op(move, c.high, mem(0, "DI"))
	s.op(move, c.low, mem(lowWord, "DI"))
}

// acrosser keeps a few vectors of sums in registers while it runs down all lines.
type acrosser struct {
	*summer
	masks string // the factor, in the lanes of the mask
	signs []string
}

func (v *vectorWriter) across() {
	v.kernel("across", 0, linesParams, nil, sumKinds(func(step sumStep, parts int) {
		widths := map[isa][]int{ymm: {3, 1}, zmm: {4, 2, 1}}[v.isa]
		a := acrosser{summer: v.newSummer(step, parts, widths[0], 2*parts-1), masks: v.vector()}
		a.load("high", "DI", "signs", "AX")
		for part := 0; part < parts && parts > 1; part++ {
			a.signs = append(a.signs, v.vector())
			a.broadcastPair(mem(16*part, "AX"), a.signs[part])
		}
		a.op("XORL", "BX", "BX")
		top, done := a.newLabel(), a.newLabel()
		a.label(top)
		a.op("CMPQ", "BX", a.args["length"])
		a.op("JGE", done)
		for i, vectors := range widths {
			narrower := a.newLabel()
			if i+1 < len(widths) {
				a.needPlaces(widths[i+1]*a.lanes()+1, a.args["length"], narrower)
			}
			a.block(a.chains[:vectors])
			a.op("ADDQ", imm(vectors*a.lanes()), "BX")
			a.op("JMP", top)
			a.label(narrower)
		}
		a.label(done)
	}))
}

// block adds all lines to the sums from place BX on.
func (a acrosser) block(chains []laneSums) {
	places, edge, done := len(chains)*a.lanes(), a.newLabel(), a.newLabel()
	word := func(i, distance int) string { return indexed(distance+i*a.bytes, "DI", "BX", 8) }
	for i, c := range chains {
		a.op("VMOVUPD", word(i, 0), c.high)
		a.op("VMOVUPD", word(i, lowWord), c.low)
		a.clear(c.drift)
	}
	a.loadLines()
	a.op("LEAQ", indexed(-a.parts, "R9", "R11", a.parts), "AX")
	a.op("CMPQ", "BX", "AX")
	a.op("JLT", edge)
	a.endOfLine(0)
	a.needPlaces(places, "CX", edge)
	a.countDown("R11", 1, func() {
		for ahead := 0; ahead < places*a.source.size; ahead += cacheLine {
			a.op("PREFETCHT0", indexed(acrossAhead+ahead, "SI", "BX", a.source.size))
		}
		a.line(chains, false)
	})
	a.op("JMP", done)

	a.label(edge)
	a.lanesBefore(a.args["length"], places, "R12")
	a.countDown("R11", 1, func() {
		a.lanesOfLine(0, places)
		a.op("MOVQ", bitsSlot, "CX")
		a.op("ANDQ", "R12", "CX")
		a.underMask(func() { a.line(chains, true) })
		a.op("ADDQ", imm(a.parts), "R9")
		a.op("ADDQ", imm(a.parts), "R10")
	})
	a.label(done)
	for i, c := range chains {
		if a.step == fromOffset {
			a.settle(c)
		}
		a.op("VMOVUPD", c.high, word(i, 0))
		a.op("VMOVUPD", c.low, word(i, lowWord))
	}
}

// acrossAhead is how many bytes ahead each line is prefetched.
const acrossAhead = 256

// line adds one line times its entry of x, at an edge only in the places whose bits are in CX.
// The imaginary part of that entry meets the line with its pairs swapped.
func (a acrosser) line(chains []laneSums, atEdge bool) {
	for part := range a.parts {
		a.entryOfX(part)
		for i, c := range chains {
			x := a.x
			if atEdge {
				a.op("MOVQ", "CX", "AX")
				a.op("SHRQ", imm(i*a.lanes()), "AX")
				a.setMask()
				a.keepMasked(a.x, a.masks)
				x = a.masks
			}
			first := a.first(i, part, a.operand("SI", i))
			if part == 1 {
				a.swapPairs(first, first)
			}
			a.add(c, first, x)
		}
	}
	a.op("ADDQ", imm(a.parts*a.source.size), "DX")
	a.nextLine()
}

func (a acrosser) entryOfX(part int) {
	from := mem(part*a.source.size, "DX")
	if a.source == single {
		a.op("VBROADCASTSS", from, a.halfOf(a.x))
		a.op("VCVTPS2PD", a.halfOf(a.x), a.x)
	} else {
		a.op("VBROADCASTSD", from, a.x)
	}
	if a.step == measuring {
		a.op("VANDPD", a.keep, a.x, a.x)
	}
	if a.parts > 1 {
		a.op("VXORPD", a.signs[part], a.x, a.x)
	}
}

// begin starts whole vectors of sums from one offset.
func (v *vectorWriter) begin() {
	v.function("begin"+v.suffix(), 0, []string{"high *float64", "n int", "offset float64"})
	v.load("high", "DI", "n", "CX")
	offset, zero := v.broadcast("offset"), v.zero()
	v.op("ADDQ", imm(v.lanes()-1), "CX")
	v.countDown("CX", v.lanes(), func() {
		v.op("VMOVUPD", offset, mem(0, "DI"))
		v.op("VMOVUPD", zero, mem(lowWord, "DI"))
		v.op("VMOVUPD", offset, mem(offsetWord, "DI"))
		v.op("ADDQ", imm(v.bytes), "DI")
	})
	v.ret()
}
