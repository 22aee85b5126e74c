package main

import (
	"math"
	"slices"
)

// The strip kernels multiply operands where they lie. This file has what they share: the
// loops, and the loads of factors. docs/proofs.md proves the exact ones.

// General registers of the strip kernels. The tile pointers move down the rows, and the term pointers along the sum.
const (
	stripArgs, stripSlots            = "DI", "R9"
	stripA, stripC, stripRowsLeft    = "R8", "R10", "R14"
	stripTermA, stripTermB, stripLow = "AX", "BX", "DX"
	stripARow, stripARow3            = "SI", "R11"
	stripATerm, stripBRow, stripCRow = "R12", "R13", "R15"
)

// halfZmm is AVX-512 on 32 bytes, which Zen 4 runs at twice the rate.
var halfZmm = isa{"Y", 32, 32}

// stripVectors mirrors the constant in package kernel.
const stripVectors = 4

// Predicates of VCMPPD.
const lessThan = "$17"

// numberKind is a type of number, in the order of kernel.Strip's kinds.
type numberKind struct {
	stored  element
	complex bool
	// commuted takes the vectors to be the left factors of an ordered complex step.
	commuted bool
}

var numberKinds = []numberKind{
	{stored: single}, {stored: double},
	{stored: single, complex: true}, {stored: double, complex: true},
	{stored: single, complex: true, commuted: true}, {stored: double, complex: true, commuted: true},
}

// stripTile writes the code for one kind of number and shape of tile. Its last vector may be partial.
type stripTile struct {
	*writer
	numberKind
	shape
	slots map[string]int
	// abs holds the mask that clears signs, for factors that are loaded as magnitudes.
	abs string
}

func arg(name string) string { return field(stripArgs, "Strip_"+name) }

func (w *writer) hasMasks() bool { return w.registers == zmm.registers }

// The frame has a few words, and then room for slots that start on a cache line.
const stripWords, stripSlotCount = 4, 34

func (w *writer) stripFunction(name string, params []string, results ...string) {
	w.function(name+w.suffix(), 8*stripWords+cacheLine+stripSlotCount*w.bytes, append([]string{"s *Strip"}, params...), results...)
	w.load("s", stripArgs)
	w.op("LEAQ", mem(8*stripWords+cacheLine-1, "SP"), stripSlots)
	w.op("ANDQ", imm(-cacheLine), stripSlots)
	for _, pair := range [][2]string{
		{"A", stripA}, {"C", stripC}, {"Rows", stripRowsLeft},
		{"ARow", stripARow}, {"ATerm", stripATerm}, {"BRow", stripBRow}, {"CRow", stripCRow},
	} {
		w.op("MOVQ", arg(pair[0]), pair[1])
	}
	w.op("LEAQ", indexed(0, stripARow, stripARow, 2), stripARow3)
}

// choose runs the body whose number, from first to end−1, is in a word of memory.
func (w *writer) choose(word string, first, end int, body func(choice int)) {
	if end-first == 1 {
		body(first)
		return
	}
	middle := (first + end) / 2
	w.op("CMPQ", word, imm(middle))
	w.unless("JGE", func() { w.choose(word, first, middle, body) })
	w.choose(word, middle, end, body)
}

// eachWidth branches to the code for the strip's width, which must end in a return.
func (t stripTile) eachWidth(body func(t stripTile)) {
	whole, first := t.isa, 1
	if t.hasMasks() {
		first = 0
	}
	t.choose(arg("vectors"), first, stripVectors+1, func(vectors int) {
		if vectors == 0 {
			t.isa = halfZmm
		}
		t.shape.vectors = max(vectors, 1)
		body(t)
		t.isa = whole
	})
}

// eachTile goes down the rows, in tiles of the given height while they fit, and then one by one.
func (t stripTile) eachTile(height int, body func(t stripTile), moved func(t stripTile)) {
	for _, t.rows = range []int{height, 4, 1} {
		if t.rows > height {
			continue
		}
		height = t.rows - 1
		top, done := t.newLabel(), t.newLabel()
		t.op("CMPQ", stripRowsLeft, imm(t.rows))
		t.op("JLT", done)
		t.label(top)
		t.taken = 0
		body(t)
		t.op("IMUL3Q", imm(t.rows), stripARow, "AX")
		t.op("ADDQ", "AX", stripA)
		t.op("IMUL3Q", imm(t.rows), stripCRow, "AX")
		t.op("ADDQ", "AX", stripC)
		t.op("SUBQ", imm(t.rows), stripRowsLeft)
		moved(t)
		t.op("CMPQ", stripRowsLeft, imm(t.rows))
		t.op("JGE", top)
		t.label(done)
	}
}

// slot returns the address of a named vector in the frame.
func (t stripTile) slot(name string) string {
	if _, known := t.slots[name]; !known {
		if len(t.slots) == stripSlotCount {
			panic("out of slots")
		}
		t.slots[name] = len(t.slots)
	}
	size := ymm.bytes
	if t.hasMasks() {
		size = zmm.bytes
	}
	return mem(t.slots[name]*size, stripSlots)
}

func (t stripTile) keep(name, register string) { t.op("VMOVUPD", register, t.slot(name)) }

func (t stripTile) keepBits(name string, pattern uint64) {
	x := t.prefix + "0"
	t.op("MOVQ", imm(int(pattern)), "AX")
	t.op("VMOVQ", "AX", low(x))
	t.exactly("VPBROADCASTQ", low(x), x)
	t.keep(name, x)
}

func (t stripTile) keepNumber(name string, x float64) { t.keepBits(name, math.Float64bits(x)) }

// broadcastPair fills a register with sixteen bytes.
func (t stripTile) broadcastPair(address, into string) {
	if t.hasMasks() {
		t.exactly("VBROADCASTF32X4", address, into)
	} else {
		t.exactly("VBROADCASTF128", address, into)
	}
}

// signSlots hold the signs for the two halves of a complex step, and those that multiply a swapped pair by i.
var signSlots = []string{"first signs", "second signs", "rotation"}

// begin readies the mask of the last vector, and the signs.
func (t stripTile) begin() {
	x := t.prefix + "0"
	if t.hasMasks() {
		t.op("KMOVW", arg("mask"), "K1")
	} else {
		t.op("MOVQ", arg("tail"), "AX")
		t.op("VMOVUPD", mem(0, "AX"), x)
		t.keep("stored mask", x)
		if t.widens() {
			t.op("VPMOVSXDQ", low(x), x)
		}
		t.keep("mask", x)
	}
	if t.complex {
		t.op("MOVQ", arg("signs"), "AX")
		for i, name := range signSlots {
			t.broadcastPair(mem(16*i, "AX"), x)
			t.keep(name, x)
		}
	}
}

// widens reports whether float32s are summed in float64.
func (t stripTile) widens() bool { return t.stored != t.element }

// narrow names the part of a register that holds a vector as it is stored.
func (t stripTile) narrow(register string) string {
	if t.widens() {
		return t.halfOf(register)
	}
	return register
}

func (t stripTile) storedBytes() int { return t.lanes() * t.stored.size }

func (t stripTile) entries() int { return t.rows * t.shape.vectors }

func (t stripTile) isLast(entry int) bool { return (entry+1)%t.shape.vectors == 0 }

// readAs loads a vector of some element. A masked one has zeros in its other lanes.
func (t stripTile) readAs(stored element, masked bool, address, into string) {
	move, mask := t.mnemonic("VMOVUPD"), "mask"
	if stored != t.element {
		move, mask = "VCVTPS2PD", "stored mask"
	}
	switch {
	case !masked:
		t.exactly(move, address, into)
	case t.hasMasks():
		t.exactly(move+".Z", address, "K1", into)
	case stored == t.element:
		t.op("VMOVUPD", t.slot(mask), into)
		t.op("VMASKMOVPD", address, into, into)
	default:
		t.op("VMOVUPS", t.slot(mask), low(into))
		t.op("VMASKMOVPS", address, low(into), low(into))
		t.op(move, low(into), into)
	}
}

// writeAs stores a vector that is already of its element. AVX2's masked store is slow on AMD, so a whole vector avoids it.
func (t stripTile) writeAs(stored element, masked bool, value, address, spare string) {
	move, mask := stored.mnemonic("VMOVUPD"), "mask"
	if stored != t.element {
		value, spare, mask = t.narrow(value), t.narrow(spare), "stored mask"
	}
	switch {
	case !masked:
		t.exactly(move, value, address)
	case t.hasMasks():
		t.exactly(move, value, "K1", address)
	default:
		t.either(arg("partial"), func() { t.exactly(move, value, address) }, func() {
			t.exactly(move, t.slot(mask), spare)
			t.exactly(stored.mnemonic("VMASKMOVPD"), value, spare, address)
		})
	}
}

// inC returns the address of some bytes into a row of the tile of C. It may overwrite AX.
func (t stripTile) inC(row, offset int) string {
	if row < 3 {
		return strided(offset, stripC, stripCRow, row)
	}
	t.op("IMUL3Q", imm(row), stripCRow, "AX")
	return indexed(offset, stripC, "AX", 1)
}

func (t stripTile) entryOfC(entry int) string {
	return t.inC(entry/t.shape.vectors, entry%t.shape.vectors*t.storedBytes())
}

func (t stripTile) readC(entry int, into string) {
	t.readAs(t.stored, t.isLast(entry), t.entryOfC(entry), into)
}

// prefetchC asks for the tile's rows in the next strip. With AVX-512 a lone row is a solve's, which is in the cache.
func (t stripTile) prefetchC() {
	width := stripVectors * t.storedBytes()
	if t.shape.vectors < stripVectors || (t.rows == 1 && t.hasMasks()) {
		return
	}
	for row := range t.rows {
		for offset := cacheLine - t.stored.size; offset < width; offset += cacheLine {
			t.op("PREFETCHT1", t.inC(row, width+offset))
		}
	}
}

// shuffle puts the parts of each complex number in one of three orders.
func (t stripTile) shuffle(order, from, into string) {
	patterns := map[string]int{"swapped": 0x55, "real": 0, "imaginary": 0xFF}
	if t.element == single {
		patterns = map[string]int{"swapped": 0xB1, "real": 0xA0, "imaginary": 0xF5}
	}
	t.op("VPERMILPD", imm(patterns[order]), from, into)
}

func (t stripTile) swapParts(from, into string) { t.shuffle("swapped", from, into) }

// halves counts the real terms in a term.
func (t stripTile) halves() int {
	if t.complex {
		return 2
	}
	return 1
}

// factorsOfB loads the current row of B for a half of a term. Of the second half, b must hold the first.
func (t stripTile) factorsOfB(half int, b []string, absolute bool) {
	for v := range b {
		if half == 1 && !t.commuted {
			t.swapParts(b[v], b[v])
			continue
		}
		t.readAs(t.stored, t.isLast(v), mem(v*t.storedBytes(), stripTermB), b[v])
		if t.commuted {
			t.shuffle([]string{"real", "imaginary"}[half], b[v], b[v])
		}
		if absolute {
			t.op("VANDPD", t.abs, b[v], b[v])
		}
	}
}

// factorOfA broadcasts a row's entry for a half of the current term.
func (t stripTile) factorOfA(row, half int, a string, absolute bool) {
	base, offset := []string{stripTermA, stripLow}[row/4], half*t.stored.size
	if t.commuted {
		offset = 0
	}
	address := blockRow(offset, base, stripARow, stripARow3, row%4)
	switch {
	case t.commuted && t.stored == double:
		t.broadcastPair(address, a)
	case t.commuted:
		t.exactly("VBROADCASTSD", address, a)
	case !t.widens():
		t.op("VBROADCASTSD", address, a)
	case t.hasMasks():
		t.op("VCVTPS2PD.BCST", address, a)
	default:
		t.op("VBROADCASTSS", address, low(a))
		t.op("VCVTPS2PD", low(a), a)
	}
	if t.commuted && half == 1 {
		t.swapParts(a, a)
	}
	if absolute {
		t.op("VANDPD", t.abs, a, a)
	} else if t.complex {
		t.op("VXORPD", t.slot(signSlots[half]), a, a)
	}
}

// eachHalf writes the loop along the sum, which may be empty. Successive terms take the ways in turn.
func (t stripTile) eachHalf(ways int, body func(way, half int)) {
	pointers := []string{stripTermA}
	t.op("MOVQ", stripA, stripTermA)
	t.op("MOVQ", arg("B"), stripTermB)
	t.op("MOVQ", arg("terms"), "CX")
	if t.rows > 4 {
		t.op("LEAQ", indexed(0, stripA, stripARow, 4), stripLow)
		pointers = append(pointers, stripLow)
	}
	for _, steps := range slices.Compact([]int{ways, 1}) {
		t.countDown("CX", steps, func() {
			for way := range steps {
				for half := range t.halves() {
					body(way, half)
				}
				for _, pointer := range pointers {
					t.op("ADDQ", stripATerm, pointer)
				}
				t.op("ADDQ", stripBRow, stripTermB)
			}
		})
	}
}

// eachProduct is eachHalf with the factors loaded. sums has a tile's worth of registers for each way.
func (t stripTile) eachProduct(sums, a, b []string, absolute bool, body func(a, b, sum string)) {
	t.eachHalf(len(sums)/t.entries(), func(way, half int) {
		t.factorsOfB(half, b, absolute)
		for row := range t.rows {
			t.factorOfA(row, half, a[row%len(a)], absolute)
			for v := range b {
				body(a[row%len(a)], b[v], sums[way*t.entries()+row*len(b)+v])
			}
		}
	})
}

func (t stripTile) multiplyAdd(a, b, sum string) { t.op("VFMADD231PD", b, a, sum) }

func (w *writer) strips() {
	w.text.WriteString("#include \"go_asm.h\"\n")
	w.chainStrip()
	w.sumStrip()
	if !w.hasMasks() {
		w.settleStrip()
		w.divideComplex()
		w.squaresOfFour()
	}
}

// chainStrip writes the ordered kernel.
func (w *writer) chainStrip() {
	heights := []int{8, 4, 3, 2}
	if w.hasMasks() {
		heights = []int{8, 8, 4, 4}
	}
	w.element = double
	w.stripFunction("chainStrip", nil)
	w.choose(arg("kind"), 0, len(numberKinds), func(kind int) {
		t := stripTile{writer: w, numberKind: numberKinds[kind], slots: map[string]int{}}
		w.element = t.stored
		t.begin()
		t.keepBits("nan", t.nan)
		t.eachWidth(func(t stripTile) {
			t.eachTile(heights[t.shape.vectors-1], stripTile.chains, func(stripTile) {})
			t.ret()
		})
	})
}

func (t stripTile) chains() {
	sums, b, a := t.writer.vectors(t.entries()), t.writer.vectors(t.shape.vectors), t.writer.vectors(2)
	t.prefetchC()
	t.either(arg("readsC"), func() { t.clearAll(sums) }, func() {
		for i, sum := range sums {
			t.readC(i, sum)
		}
		t.ifSet(arg("scalesC"), func() { t.scaleChains(sums, a[0], a[1], b[0]) })
	})
	add := func() { t.eachProduct(sums, a, b, false, t.multiplyAdd) }
	subtract := func() {
		t.eachProduct(sums, a, b, false, func(a, b, sum string) { t.op("VFNMADD231PD", b, a, sum) })
	}
	if t.complex {
		add()
	} else {
		t.either(arg("negates"), add, subtract)
	}
	for i, sum := range sums {
		if t.hasMasks() {
			t.op("VCMPPD", unordered, sum, sum, "K2")
			t.op("VMOVAPD", t.slot("nan"), "K2", sum)
		} else {
			t.op("VCMPPD", unordered, sum, sum, a[0])
			t.op("VBLENDVPD", a[0], t.slot("nan"), sum, sum)
		}
		t.writeAs(t.stored, t.isLast(i), sum, t.entryOfC(i), a[0])
	}
}

// scaleChains multiplies by beta, as scalar.Scale does.
func (t stripTile) scaleChains(sums []string, re, im, swapped string) {
	t.op("VBROADCASTSD", arg("betaRe"+t.infix), re)
	byRealPart := func() {
		for _, sum := range sums {
			t.op("VMULPD", re, sum, sum)
		}
	}
	if !t.complex {
		byRealPart()
		return
	}
	t.either(arg("mixes"), byRealPart, func() {
		t.op("VBROADCASTSD", arg("betaIm"+t.infix), im)
		t.op("VXORPD", t.slot("rotation"), im, im)
		for _, sum := range sums {
			t.swapParts(sum, swapped)
			t.op("VMULPD", re, sum, sum)
			t.multiplyAdd(im, swapped, sum)
		}
	})
}
