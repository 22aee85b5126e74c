package main

// The constants mirror vector.Offset.
const (
	leastReach, mostReach = 0x1p-900, 0x1p1000
	exponentField         = 0x7FF << 52
	offsetAboveReach      = 6<<52 | 1<<47
)

// dotter writes a dot product of the vectors at SI and DX, or else the sum of the magnitudes at SI.
type dotter struct {
	*summer
	magnitudes bool
}

func (v *vectorWriter) dot() {
	write := func(step sumStep, parts int, magnitudes bool) {
		dotter{v.newSummer(step, parts, 4, 0), magnitudes}.write()
	}
	kinds := sumKinds(func(step sumStep, parts int) { write(step, parts, false) })
	kinds = append(kinds,
		kernelKind{len(kinds), double, func() { write(fromOffset, 1, true) }},
		kernelKind{len(kinds) + 1, single, func() { write(withRunningBound, 1, true) }})
	v.kernel("dot", 0, []string{
		"words *[5]float64", "x unsafe.Pointer", "y unsafe.Pointer", "n int", "sample int", "headroom float64", "signs *[4]uint64", "keep uint64",
	}, nil, kinds)
}

// dotAhead is how many bytes ahead the vectors are prefetched.
const dotAhead = 2048

// write leaves in words the highs of both parts, their lows, and the offset.
func (d dotter) write() {
	d.load("words", "DI", "x", "SI", "y", "DX")
	if d.step == fromOffset {
		d.findOffset()
	}
	for _, c := range d.chains {
		d.clear(c.high, c.low, c.drift)
		if d.step == fromOffset {
			d.op("VMOVAPD", d.x, c.high)
		}
	}
	ways := len(d.chains) / d.parts
	d.load("n", "CX")
	d.op("XORL", "BX", "BX")
	d.whilePlaces(ways*d.lanes(), "CX", func() {
		for ahead := 0; ahead < ways*d.lanes()*d.source.size; ahead += cacheLine {
			d.op("PREFETCHT0", indexed(dotAhead+ahead, "SI", "BX", d.source.size))
			d.op("PREFETCHT0", indexed(dotAhead+ahead, "DX", "BX", d.source.size))
		}
		for way := range ways {
			d.addVector(way)
		}
	})
	d.eachPlace("CX", func() { d.addVector(0) })

	d.load("signs", "AX")
	d.op("VBROADCASTSD", mem(32, "DI"), d.x)
	for i, c := range d.chains {
		d.endChain(c, d.x, i%d.parts)
	}
	d.eachWord(d.chains, func(op string, registers []string) {
		for half := len(registers) / 2; half >= d.parts; half /= 2 {
			for i := range half {
				d.op(op, registers[i+half], registers[i], registers[i])
			}
		}
		d.joinLanes(op, registers[:d.parts])
	})
	total := d.chains[0].as("X")
	if d.step == fromOffset {
		d.spoil(total)
	}
	d.op("VMOVUPD", total.high, mem(0, "DI"))
	d.op("VMOVUPD", total.low, mem(16, "DI"))
}

// factors loads a vector of each operand, the second into x.
func (d dotter) factors(way int) (first string) {
	first = d.first(way, 0, d.operand("SI", way))
	if d.magnitudes {
		d.op("VANDPD", d.pattern(absBits), first, first)
		d.op("VMOVUPD", d.literal(1), d.x)
	} else {
		d.factor(d.operand("DX", way), d.x)
	}
	return first
}

func (d dotter) addVector(way int) {
	first := d.factors(way)
	d.add(d.chains[way*d.parts], first, d.x)
	if d.parts == 2 {
		d.swapPairs(d.x, d.x)
		d.add(d.chains[way*d.parts+1], first, d.x)
	}
}

// findOffset sums the magnitudes of a sample of the terms, and leaves the offset for headroom times that in x and in the words.
func (d dotter) findOffset() {
	total := d.chains[0].high
	d.clear(total)
	d.load("sample", "CX")
	d.op("XORL", "BX", "BX")
	d.eachPlace("CX", func() {
		first := d.factors(0)
		d.op("VANDPD", d.pattern(absBits), first, first)
		d.op("VANDPD", d.pattern(absBits), d.x, d.x)
		if d.parts == 2 {
			d.swapPairs(d.x, d.before)
			d.op("VADDPD", d.before, d.x, d.x)
		}
		d.op("VFMADD231PD", first, d.x, total)
	})
	d.joinLanes("VADDPD", []string{total})
	reach := low(total)
	d.op("VMULSD", d.args["headroom"], reach, reach)
	d.op("VMAXSD", d.literal(leastReach), reach, reach)
	d.op("VMINSD", d.literal(mostReach), reach, reach)
	d.op("VPAND", d.pattern(exponentField), reach, reach)
	d.op("VPADDQ", d.pattern(offsetAboveReach), reach, reach)
	d.op("VMOVSD", reach, mem(32, "DI"))
	d.op("VBROADCASTSD", reach, d.x)
}
