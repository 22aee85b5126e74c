package main

import (
	"math"
	"slices"
	"strconv"
)

// offsetFloor is the least sum of magnitudes that an offset follows. Far above underflow, it lets the widths cover that too.
const offsetFloor = 0x1p-900

// Words of the frame of sumStrip.
const stripOpen, stripRowNorms = "0(SP)", "8(SP)"

// sumTile is a stripTile with the registers of exact sums. Float32s need no lows.
type sumTile struct {
	stripTile
	sums, lows []string // a tile's worth for each way
	spare      []string
}

// sumStrip writes the exact kernel.
func (w *writer) sumStrip() {
	w.element = double
	w.stripFunction("sumStrip", nil, "left int", "open int")
	w.op("MOVQ", "$0", stripOpen)
	w.op("MOVQ", arg("RowNorms"), "AX")
	w.op("MOVQ", "AX", stripRowNorms)
	done := w.newLabel()
	w.choose(arg("kind"), 0, 4, func(kind int) {
		t := stripTile{writer: w, numberKind: numberKinds[kind], slots: map[string]int{}}
		t.beginExactly()
		t.ifSet(arg("Quantum"), t.keepLimits)
		t.eachWidth(func(t stripTile) {
			t.eachTile(t.exactHeight(), stripTile.sums, func(t stripTile) {
				t.op("ADDQ", imm(8*t.rows), stripRowNorms)
				t.op("CMPQ", stripOpen, "$0")
				t.op("JNE", done)
			})
			t.op("JMP", done)
		})
	})
	w.label(done)
	w.op("MOVQ", stripRowsLeft, w.args["left"])
	w.op("MOVQ", stripOpen, "AX")
	w.op("MOVQ", "AX", w.args["open"])
	w.ret()
}

// exactHeight returns the rows of a full tile, whose sums take half of the registers.
func (t stripTile) exactHeight() int {
	entries := t.registers / 4
	if t.widens() {
		entries *= 2
	}
	return min(4, entries/t.shape.vectors)
}

// beginExactly is begin, and fills the slots of the constants and the scalars.
func (t stripTile) beginExactly() {
	t.begin()
	t.keepBits("abs", absBits)
	t.keepNumber("floor", offsetFloor)
	t.keepNumber("four", 4)
	x := t.prefix + "0"
	t.op("VBROADCASTSD", arg("rate"), x)
	t.keep("rate", x)
	for _, name := range []string{"alphaRe", "betaRe", "alphaIm", "betaIm"}[:2*t.halves()] {
		t.op("VBROADCASTSD", arg(name), x)
		if name[len(name)-2:] == "Im" {
			t.op("VXORPD", t.slot("rotation"), x, x)
		}
		t.keep(name, x)
		t.op("VANDPD", t.slot("abs"), x, x)
		t.keep("|"+name+"|", x)
	}
}

func (t stripTile) sums() {
	ways := max(1, 4/t.entries())
	s := sumTile{stripTile: t, sums: t.writer.vectors(ways * t.entries())}
	if !t.widens() {
		s.lows = t.writer.vectors(len(s.sums))
	}
	s.spare = t.writer.vectors(t.registers - t.taken)
	t.prefetchC()
	if t.widens() {
		s.sumInOneWord()
	} else {
		s.sumInTwoWords()
	}
	t.either(arg("WordStride"), s.finish, s.mergeIntoWords)
}

// factors returns the registers for B's row and for A's entries, and the rest.
func (t sumTile) factors() (a, b, rest []string) {
	rows := min(t.rows, (len(t.spare)-t.shape.vectors)/2)
	b, rest = t.spare[:t.shape.vectors], t.spare[t.shape.vectors:]
	return rest[:rows], b, rest[rows:]
}

// joinWays folds the later ways into the first, and returns that.
func (t sumTile) joinWays(op string, registers []string) []string {
	for len(registers) > t.entries() {
		half := len(registers) / 2
		for i := range half {
			t.op(op, registers[half+i], registers[i], registers[i])
		}
		registers = registers[:half]
	}
	return registers
}

// offset is the slot of an entry's offset, or for float32s of the bound on its magnitudes.
func (t sumTile) offset(entry int) string { return t.slot("offset " + strconv.Itoa(entry)) }

// fromNorms sets each entry to the product of its row's norm and its column's.
func (t sumTile) fromNorms(entries []string) {
	t.op("MOVQ", stripRowNorms, "AX")
	t.op("MOVQ", arg("ColNorms"), "DX")
	for i, entry := range entries[:t.entries()] {
		t.op("VBROADCASTSD", mem(8*(i/t.shape.vectors), "AX"), entry)
		t.op("VMULPD", mem(i%t.shape.vectors*t.bytes, "DX"), entry, entry)
	}
}

func (t sumTile) keepOffsets(offsets []string) {
	for i, offset := range offsets[:t.entries()] {
		t.op("VMOVUPD", offset, t.offset(i))
	}
}

func (t sumTile) sumInOneWord() {
	afterBounds := func(bounds func()) func() {
		return func() {
			bounds()
			t.keepOffsets(t.sums)
			t.chains(false)
		}
	}
	byMagnitudes := afterBounds(func() { t.chains(true) })
	if t.rows == 1 {
		byMagnitudes = t.chainsWithMagnitudes
	}
	t.either(arg("RowNorms"), byMagnitudes, afterBounds(func() { t.fromNorms(t.sums) }))
}

// chainsWithMagnitudes takes both in one pass, since one row cannot repay widening B twice. A product of float32s is exact.
func (t sumTile) chainsWithMagnitudes() {
	a, b, rest := t.factors()
	product, magnitudes := rest[0], rest[1:][:len(t.sums)]
	t.clearAll(t.sums)
	t.clearAll(magnitudes)
	t.eachProduct(t.sums, a, b, false, func(a, b, sum string) {
		t.op("VMULPD", a, b, product)
		t.multiplyAdd(a, b, sum)
		t.op("VANDPD", t.slot("abs"), product, product)
		total := magnitudes[slices.Index(t.sums, sum)]
		t.op("VADDPD", product, total, total)
	})
	t.joinWays("VADDPD", t.sums)
	t.keepOffsets(t.joinWays("VADDPD", magnitudes))
}

// chains sets each sum to the plain sum of its products, or of their magnitudes.
func (t sumTile) chains(absolute bool) {
	a, b, rest := t.factors()
	if absolute {
		t.abs = rest[0]
		t.op("VMOVUPD", t.slot("abs"), t.abs)
	}
	t.clearAll(t.sums)
	t.eachProduct(t.sums, a, b, absolute, t.multiplyAdd)
	t.joinWays("VADDPD", t.sums)
}

func (t sumTile) sumInTwoWords() {
	t.either(arg("RowNorms"), t.offsetsFromMagnitudes, func() { t.fromNorms(t.sums) })
	t.keepOffsets(t.sums)
	for i := t.entries(); i < len(t.sums); i++ {
		t.op("VMOVAPD", t.sums[i%t.entries()], t.sums[i])
	}
	t.clearAll(t.lows)
	t.addOnOffsets()
	for i, sum := range t.sums {
		t.op("VSUBPD", t.offset(i%t.entries()), sum, sum)
	}
	t.joinWays("VADDPD", t.sums)
	t.joinWays("VADDPD", t.lows)
}

// offsetsFromMagnitudes sets each sum to four times its Σ|a·b|. If that is tiny, it may have
// underflowed, and is raised unless each of its terms has a zero factor.
func (t sumTile) offsetsFromMagnitudes() {
	a, b, rest := t.factors()
	t.chains(true)
	sums := t.sums[:t.entries()]
	tiny, done := t.newLabel(), t.newLabel()
	for v := range t.shape.vectors {
		least := sums[v]
		for row := 1; row < t.rows; row++ {
			// As integers, the upper halves order as the magnitudes do, and no NaN can hide a smaller one.
			t.op("VPMINUD", sums[row*t.shape.vectors+v], least, rest[0])
			least = rest[0]
		}
		t.compare(lessThan, least, t.slot("floor"), t.isLast(v), rest[0])
		t.op("JNE", tiny)
	}
	t.op("JMP", done)
	t.label(tiny)
	t.clearAll(t.lows)
	t.abs = t.slot("abs")
	t.eachProduct(t.lows, a, b, true, func(a, b, nonzero string) {
		t.op("VMINPD", a, b, rest[0])
		t.op("VORPD", rest[0], nonzero, nonzero)
	})
	for i, nonzero := range t.joinWays("VORPD", t.lows) {
		t.addFloorUnlessZero(nonzero, sums[i], rest[0])
	}
	t.label(done)
	for _, sum := range sums {
		t.op("VMULPD", t.slot("four"), sum, sum)
	}
}

// compare clears the zero flag if x and y satisfy the predicate in any lane. It may overwrite spare, which may be x.
func (t stripTile) compare(predicate, x, y string, masked bool, spare string) {
	switch {
	case !t.hasMasks():
		t.op("VCMPPD", predicate, y, x, spare)
		t.testBits(spare, masked, "mask")
	case masked:
		t.op("VCMPPD", predicate, y, x, "K1", "K2")
		t.op("KORTESTW", "K2", "K2")
	default:
		t.op("VCMPPD", predicate, y, x, "K2")
		t.op("KORTESTW", "K2", "K2")
	}
}

// testBits clears the zero flag if any lane has a bit set, in AVX2.
func (t stripTile) testBits(x string, masked bool, mask string) {
	if masked {
		t.op("VPTEST", t.slot(mask), x)
	} else {
		t.op("VPTEST", x, x)
	}
}

// addFloorUnlessZero adds the floor to sum where any bit of flags is set. It may overwrite flags and spare.
func (t stripTile) addFloorUnlessZero(flags, sum, spare string) {
	if t.hasMasks() {
		t.op("VPTESTMQ", flags, flags, "K2")
		t.op("VADDPD", t.slot("floor"), sum, "K2", sum)
		return
	}
	t.op("VXORPD", spare, spare, spare)
	t.op("VPCMPEQQ", spare, flags, flags)
	t.op("VANDNPD", t.slot("floor"), flags, flags)
	t.op("VADDPD", flags, sum, sum)
}

// addOnOffsets writes the loop of the two-word sums. It takes each step for as many entries together as it has registers.
func (t sumTile) addOnOffsets() {
	a, b, olds := t.factors()
	olds = olds[:min(len(olds), len(a)*len(b))]
	if len(olds) > len(b) {
		olds = olds[:len(olds)/len(b)*len(b)]
	}
	t.eachHalf(len(t.sums)/t.entries(), func(way, half int) {
		t.factorsOfB(half, b, false)
		sums, lows := t.sums[way*t.entries():], t.lows[way*t.entries():]
		for first := 0; first < t.entries(); first += len(olds) {
			each := func(step func(i int, a, b, old string)) {
				for i := first; i < min(first+len(olds), t.entries()); i++ {
					step(i, a[i/len(b)%len(a)], b[i%len(b)], olds[i-first])
				}
			}
			each(func(i int, a, factor, old string) {
				if i%len(b) == 0 {
					t.factorOfA(i/len(b), half, a, false)
				}
				t.op("VMOVAPD", sums[i], old)
				t.multiplyAdd(a, factor, sums[i])
			})
			each(func(i int, _, _, old string) { t.op("VSUBPD", sums[i], old, old) })
			each(func(_ int, a, b, old string) { t.multiplyAdd(a, b, old) })
			each(func(i int, _, _, old string) { t.op("VADDPD", old, lows[i], lows[i]) })
		}
	})
}

// ending is an entry after its last term, with four spare registers.
type ending struct {
	entry         int
	hi, lo        string
	c, size, x, y string
}

// endings are entries whose instructions take turns, to hide the latency of each.
type endings []ending

func (group endings) each(steps ...func(e ending)) {
	for _, step := range steps {
		for _, e := range group {
			step(e)
		}
	}
}

func (t sumTile) eachGroup(body func(group endings)) {
	var group endings
	for i := range t.entries() {
		spare := t.spare[4*len(group):]
		e := ending{entry: i, hi: t.sums[i], c: spare[0], size: spare[1], x: spare[2], y: spare[3]}
		if !t.widens() {
			e.lo = t.lows[i]
		}
		group = append(group, e)
		if len(spare) < 8 || i == t.entries()-1 {
			body(group)
			group = nil
		}
	}
}

// ifMixing runs body if alpha or beta has an imaginary part.
func (t stripTile) ifMixing(body func()) {
	if t.complex {
		t.ifSet(arg("mixes"), body)
	}
}

// finish stores each vector whose lanes are all certified, and notes the others.
func (t sumTile) finish() {
	t.eachGroup(func(group endings) {
		t.either(arg("readsC"),
			func() { group.each(func(e ending) { t.clearAll([]string{e.c}) }) },
			func() { group.each(func(e ending) { t.readC(e.entry, e.c) }) })
		t.measure(group)
		if t.widens() {
			t.affineInOneWord(group)
		} else {
			t.affineInTwoWords(group)
		}
		group.each(func(e ending) {
			open, done := t.newLabel(), t.newLabel()
			t.compareEnds(e.hi, e.x, t.isLast(e.entry), e.y)
			t.op("JNE", open)
			t.writeAs(t.stored, t.isLast(e.entry), e.hi, t.entryOfC(e.entry), e.y)
			t.op("JMP", done)
			t.label(open)
			fromBottom := t.rows - 1 - e.entry/t.shape.vectors
			t.op("ORQ", imm(1<<(stripVectors*fromBottom+e.entry%t.shape.vectors)), stripOpen)
			t.label(done)
		})
	})
}

// measure sets size to the offset of alpha·sum + beta·c, or for float32s to a bound on its terms' magnitudes.
func (t sumTile) measure(group endings) {
	group.each(func(e ending) {
		t.op("VMOVUPD", t.offset(e.entry), e.size)
		t.op("VANDPD", t.slot("abs"), e.c, e.x)
		if !t.widens() {
			t.op("VORPD", e.size, e.x, e.y)
			t.op("VMULPD", t.slot("four"), e.x, e.x)
		}
		t.op("VMULPD", t.slot("|alphaRe|"), e.size, e.size)
		t.op("VFMADD231PD", t.slot("|betaRe|"), e.x, e.size)
	})
	t.ifMixing(func() {
		group.each(func(e ending) {
			t.swapParts(e.x, e.x)
			t.op("VFMADD231PD", t.slot("|betaIm|"), e.x, e.size)
			t.swapParts(t.offset(e.entry), e.x)
			t.op("VFMADD231PD", t.slot("|alphaIm|"), e.x, e.size)
			if !t.widens() {
				t.swapParts(e.y, e.x)
				t.op("VORPD", e.x, e.y, e.y)
			}
		})
	})
	if !t.widens() {
		group.each(func(e ending) { t.addFloorUnlessZero(e.y, e.size, e.x) })
	}
}

// affineInOneWord leaves the ends of the interval in hi and x.
func (t sumTile) affineInOneWord(group endings) {
	group.each(func(e ending) {
		t.clearAll([]string{e.x})
		t.op("VFMADD231PD", t.slot("betaRe"), e.c, e.x)
		t.op("VFMADD231PD", t.slot("alphaRe"), e.hi, e.x)
	})
	t.ifMixing(func() {
		group.each(func(e ending) {
			t.swapParts(e.c, e.c)
			t.swapParts(e.hi, e.hi)
			t.op("VFMADD231PD", t.slot("betaIm"), e.c, e.x)
			t.op("VFMADD231PD", t.slot("alphaIm"), e.hi, e.x)
		})
	})
	t.dropNeedlessWidths(group, func(e ending) string { return e.y })
	group.each(t.widen)
}

// widen moves x up into hi, and down in place, by the width for size.
func (t sumTile) widen(e ending) {
	t.op("VMOVAPD", e.x, e.hi)
	t.op("VFMADD231PD", t.slot("rate"), e.size, e.hi)
	t.op("VFNMADD231PD", t.slot("rate"), e.size, e.x)
}

// affineInTwoWords is affineInOneWord by a sum on the offset size, with y for its high word and x for its low one.
func (t sumTile) affineInTwoWords(group endings) {
	hi, c := func(e ending) string { return e.hi }, func(e ending) string { return e.c }
	add := func(factor string, term func(ending) string) {
		group.each(func(e ending) {
			t.op("VMOVAPD", e.y, e.lo)
			t.op("VFMADD231PD", t.slot(factor), term(e), e.y)
		},
			func(e ending) { t.op("VSUBPD", e.y, e.lo, e.lo) },
			func(e ending) { t.op("VFMADD231PD", t.slot(factor), term(e), e.lo) },
			func(e ending) { t.op("VADDPD", e.lo, e.x, e.x) })
	}
	group.each(func(e ending) {
		t.op("VMULPD", t.slot("alphaRe"), e.lo, e.x)
		t.op("VMOVAPD", e.size, e.y)
	})
	t.ifMixing(func() {
		group.each(func(e ending) {
			t.swapParts(e.lo, e.lo)
			t.op("VFMADD231PD", t.slot("alphaIm"), e.lo, e.x)
		})
	})
	add("alphaRe", hi)
	t.ifSet(arg("readsC"), func() { add("betaRe", c) })
	t.ifMixing(func() {
		group.each(func(e ending) {
			t.swapParts(e.hi, e.hi)
			t.swapParts(e.c, e.c)
		})
		add("alphaIm", hi)
		add("betaIm", c)
	})
	group.each(func(e ending) { t.op("VSUBPD", e.size, e.y, e.y) })
	t.dropNeedlessWidths(group, func(e ending) string { return e.lo })
	group.each(t.widen, func(e ending) {
		t.op("VADDPD", e.y, e.hi, e.hi)
		t.op("VADDPD", e.y, e.x, e.x)
	})
}

// toSingles rounds a vector to float32s, in its own lower half.
func (t stripTile) toSingles(x string) string {
	convert := "VCVTPD2PSY"
	if t.isa == zmm {
		convert = "VCVTPD2PS"
	}
	t.op(convert, x, t.narrow(x))
	return t.narrow(x)
}

// gapInSingles rounds two ends to float32, and returns a register with bits in each lane where they are not one finite number.
func (t stripTile) gapInSingles(above, below, spare string) string {
	above, below, spare = t.toSingles(above), t.toSingles(below), t.narrow(spare)
	t.op("VSUBPS", below, above, spare)
	t.op("VXORPS", above, below, below)
	t.op("VORPS", spare, below, below)
	return below
}

// compareEnds rounds above to its stored form, and clears the zero flag unless below rounds to the same.
func (t stripTile) compareEnds(above, below string, masked bool, spare string) {
	if !t.widens() {
		t.compare(notEqual, above, below, masked, spare)
		return
	}
	gap := t.gapInSingles(above, below, spare)
	switch {
	case !t.hasMasks():
		t.testBits(gap, masked, "stored mask")
		return
	case masked:
		t.op("VPTESTMD", gap, gap, "K1", "K2")
	default:
		t.op("VPTESTMD", gap, gap, "K2")
	}
	t.op("KORTESTW", "K2", "K2")
}

// mergeIntoWords adds each entry to the Triple that C holds for it.
func (t sumTile) mergeIntoWords() {
	t.op("MOVQ", arg("WordStride"), "DX")
	slack := t.fill(t.spare[4], math.Float64bits(additionSlack))
	for i := range t.entries() {
		old, bound, sum, spare := t.spare[0], t.spare[1], t.spare[2], t.spare[3]
		t.op("LEAQ", t.inC(i/t.shape.vectors, i%t.shape.vectors*t.bytes), "BX")
		read := func(word int, into string) { t.readAs(double, t.isLast(i), strided(0, "BX", "DX", word), into) }
		write := func(word int, value string) {
			t.writeAs(double, t.isLast(i), value, strided(0, "BX", "DX", word), spare)
		}
		read(0, old)
		t.twoSum(sum, old, t.sums[i], spare)
		write(0, sum)
		read(2, bound)
		t.op("VMOVUPD", t.offset(i), sum)
		t.op("VFMADD231PD", t.slot("rate"), sum, bound)
		lo := t.spare[5]
		if t.widens() {
			t.clearAll([]string{lo})
		} else {
			lo = t.lows[i]
		}
		read(1, old)
		absorber{t.writer, t.slot("abs"), slack}.absorbLow(old, bound, t.sums[i], lo)
		write(1, old)
		write(2, bound)
	}
}
