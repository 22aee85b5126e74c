package main

// The slacks mirror those in package kernel. Times magnify, every nonzero float exceeds underflowSlack.
const (
	additionSlack  = 0x1p-51
	magnify        = 0x1p600
	underflowSlack = 0x1p-1000
)

// twoSum writes sum = RN(a + b) and leaves the rounding error in b. It overwrites a and scratch.
func (w *writer) twoSum(sum, a, b, scratch string) {
	w.op("VADDPD", b, a, sum)
	w.op("VSUBPD", a, sum, scratch)
	w.op("VSUBPD", scratch, b, b)
	w.op("VSUBPD", scratch, sum, scratch)
	w.op("VSUBPD", scratch, a, a)
	w.op("VADDPD", a, b, b)
}

// twoProduct writes product = RN(x·y) and its rounding error.
func (w *writer) twoProduct(product, rest, x, y string) {
	w.op("VMULPD", y, x, product)
	w.op("VMOVAPD", product, rest)
	w.op("VFMSUB231PD", y, x, rest)
}

// absorber writes the steps of kernel.Triple.
type absorber struct {
	*writer
	abs, slack string
}

// absorbLow adds two small terms to lo, and their rounding errors to bound. It overwrites the terms.
func (k absorber) absorbLow(lo, bound, first, second string) {
	k.op("VADDPD", first, second, second)
	k.op("VADDPD", second, lo, lo)
	k.op("VANDPD", k.abs, second, second)
	k.op("VANDPD", k.abs, lo, first)
	k.op("VADDPD", first, second, second)
	k.op("VFMADD231PD", k.slack, second, bound)
}

// triple is a kernel.Triple in each lane.
type triple struct {
	absorber
	hi, lo, bound           string
	nonzero                 string // positive once a product has two nonzero factors
	magnify, underflowSlack string
	scratch                 []string
}

func (w *writer) newTriple() triple {
	return triple{
		absorber: absorber{w, w.absMask(), w.constant(additionSlack)},
		hi:       w.zero(), lo: w.zero(), bound: w.zero(), nonzero: w.zero(),
		magnify: w.constant(magnify), underflowSlack: w.constant(underflowSlack),
		scratch: w.vectors(4),
	}
}

// absorb adds scratch[0] + scratch[1].
func (t triple) absorb() {
	t.twoSum(t.scratch[2], t.hi, t.scratch[0], t.scratch[3])
	t.op("VMOVAPD", t.scratch[2], t.hi)
	t.absorbLow(t.lo, t.bound, t.scratch[0], t.scratch[1])
}

func (t triple) noteFactors(x, y string) {
	t.op("VANDPD", x, t.abs, t.scratch[0])
	t.op("VANDPD", y, t.abs, t.scratch[1])
	t.op("VMINPD", t.scratch[0], t.scratch[1], t.scratch[0])
	t.op("VMAXPD", t.scratch[0], t.nonzero, t.nonzero)
}

// addProduct adds x·y, where y may be in memory. coverUnderflow must follow the last one.
func (t triple) addProduct(x, y string) {
	t.noteFactors(x, y)
	t.twoProduct(t.scratch[0], t.scratch[1], x, y)
	t.absorb()
}

func (t triple) coverUnderflow() {
	t.op("VMULPD", t.magnify, t.nonzero, t.nonzero)
	t.op("VMINPD", t.underflowSlack, t.nonzero, t.nonzero)
	t.op("VADDPD", t.nonzero, t.bound, t.bound)
	t.op("VXORPD", t.nonzero, t.nonzero, t.nonzero)
}

// wordParams locate a line of triples, whose three words loadWords puts in wordBases.
var (
	wordParams = []string{"words *float64", "wordStride int", "n int"}
	wordBases  = []string{"DI", "R8", "R9"}
)

func (w *writer) loadWords() {
	w.load("words", "DI")
	w.loadStride("wordStride", "R9")
	w.op("LEAQ", strided(0, "DI", "R9", 1), "R8")
	w.op("ADDQ", "R8", "R9")
}

// updateLine loads each vector of a line of triples, runs body, and stores it.
func (t triple) updateLine(body func(at func(string) string)) {
	t.loadWords()
	t.eachVector(func(at func(string) string) {
		words := []string{t.hi, t.lo, t.bound}
		for i, word := range words {
			t.op("VMOVUPD", at(wordBases[i]), word)
		}
		body(at)
		for i, word := range words {
			t.op("VMOVUPD", word, at(wordBases[i]))
		}
	})
	t.retDone()
}

func (w *writer) triples() {
	w.absorbLine()
	w.absorbDot()
	w.mergeLine()
	w.mergeTops()
	w.certifyLine("certifyLineSIMD", false, double)
	w.certifyLine("certifyQuadsSIMD", true, double)
}

func (w *writer) absorbLine() {
	w.function("absorbLineSIMD", 0, append(wordParams, "x *float64", "k int", "b *float64", "bStride int"), "done int")
	t, x := w.newTriple(), w.vector()
	w.load("b", "SI")
	w.loadStride("bStride", "R10")
	t.updateLine(func(at func(string) string) {
		w.load("x", "AX", "k", "DX")
		w.op("LEAQ", at("SI"), "R11")
		w.countDown("DX", 1, func() {
			w.op("VBROADCASTSD", mem(0, "AX"), x)
			t.addProduct(x, mem(0, "R11"))
			w.op("ADDQ", "$8", "AX")
			w.op("ADDQ", "R10", "R11")
		})
		t.coverUnderflow()
	})
}

func (w *writer) absorbDot() {
	w.function("absorbDotSIMD", 0, []string{"lanes *[3][4]float64", "x *float64", "y *float64", "n int"}, "done int")
	t, x := w.newTriple(), w.vector()
	w.load("x", "SI", "y", "DX")
	w.eachVector(func(at func(string) string) {
		w.prefetchAhead("SI")
		w.op("VMOVUPD", at("SI"), x)
		t.addProduct(x, at("DX"))
	})
	t.coverUnderflow()
	w.storeLanes(t.hi, t.lo, t.bound)
	w.retDone()
}

func (w *writer) mergeLine() {
	w.function("mergeLineSIMD", 0, append(wordParams, "hi *float64", "lo *float64", "bound *float64"), "done int")
	t := w.newTriple()
	w.load("hi", "SI", "lo", "DX", "bound", "R10")
	t.updateLine(func(at func(string) string) {
		w.op("VMOVUPD", at("SI"), t.scratch[0])
		w.op("VMOVUPD", at("DX"), t.scratch[1])
		w.op("VADDPD", at("R10"), t.bound, t.bound)
		t.absorb()
	})
}

// absorbOne adds one word, which may be in memory.
func (t triple) absorbOne(word string) {
	if word != t.scratch[0] {
		t.op("VMOVUPD", word, t.scratch[0])
	}
	t.op("VXORPD", t.scratch[1], t.scratch[1], t.scratch[1])
	t.absorb()
}

// mergeTops adds others to the tops of a line of quads, and the rounding errors to its triples.
func (w *writer) mergeTops() {
	w.function("mergeTopsSIMD", 0, append(wordParams, "tops *float64", "others *float64"), "done int")
	t := w.newTriple()
	w.load("tops", "SI", "others", "DX")
	t.updateLine(func(at func(string) string) {
		w.op("VMOVUPD", at("DX"), t.scratch[0])
		w.op("VMOVUPD", at("SI"), t.scratch[1])
		w.twoSum(t.scratch[2], t.scratch[1], t.scratch[0], t.scratch[3])
		w.op("VMOVUPD", t.scratch[2], at("SI"))
		t.absorbOne(t.scratch[0])
	})
}

// certifyLine stops before the first vector that it cannot certify whole. The
// fractions of alpha and beta are zero where their products cannot underflow.
func (w *writer) certifyLine(name string, quads bool, result element) {
	w.function(name, 2*w.bytes, append(wordParams, "c *"+result.goType, "alpha float64", "beta float64",
		"alphaFraction float64", "betaFraction float64"), "done int")
	t, alpha, beta, first, second := w.newTriple(), w.broadcast("alpha"), w.broadcast("beta"), w.vector(), w.vector()
	alphaFraction, betaFraction := mem(0, "SP"), mem(w.bytes, "SP")
	for arg, slot := range []string{alphaFraction, betaFraction} {
		w.op("VBROADCASTSD", w.args[[]string{"alphaFraction", "betaFraction"}[arg]], first)
		w.op("VMOVUPD", first, slot)
	}
	split := func(product, rest, factor, fraction, x string) {
		t.noteFactors(fraction, x)
		w.twoProduct(product, rest, factor, x)
	}
	stop := w.newLabel()
	w.load("c", "SI")
	w.loadWords()
	w.op("LEAQ", strided(0, "R8", "R9", 1), "R10")
	w.op("SUBQ", "DI", "R10") // the tops, as far past the bounds as the lows are past the highs
	w.eachVector(func(at func(string) string) {
		hi, lo, bound := at(wordBases[0]), at(wordBases[1]), at(wordBases[2])
		stored := indexed(0, "SI", "BX", result.size)
		c := func() string {
			if result == double {
				return stored
			}
			w.op("VCVTPS2PD", stored, t.scratch[3])
			return t.scratch[3]
		}
		w.op("VANDPD", t.abs, alpha, t.bound)
		w.op("VMULPD", bound, t.bound, t.bound)
		t.noteFactors(alphaFraction, bound)
		split(t.hi, t.lo, alpha, alphaFraction, hi)
		split(t.scratch[0], t.scratch[1], alpha, alphaFraction, lo)
		t.absorb()
		if quads {
			split(first, t.scratch[0], alpha, alphaFraction, at("R10"))
			t.absorbOne(t.scratch[0])
			split(second, t.scratch[0], beta, betaFraction, c())
			t.absorbOne(t.scratch[0])
			w.twoSum(t.scratch[0], first, second, t.scratch[1])
			w.op("VMOVAPD", t.scratch[0], first)
			t.absorbOne(second)
			t.absorbOne(first)
		} else {
			split(t.scratch[0], t.scratch[1], beta, betaFraction, c())
			t.absorb()
		}
		t.coverUnderflow()

		above, below := t.scratch[0], t.scratch[1]
		w.op("VANDPD", t.abs, t.lo, above)
		w.op("VFMADD231PD", t.slack, above, t.bound)
		w.op("VADDPD", t.bound, t.lo, above)
		w.op("VSUBPD", t.bound, t.lo, below)
		w.op("VADDPD", t.hi, above, above)
		w.op("VADDPD", t.hi, below, below)
		if result == single {
			t.roundSingle(above, below)
			w.op("JNE", stop)
			w.op("VMOVUPS", low(above), stored)
			return
		}
		w.op("VSUBPD", below, above, below)
		w.op("VCMPPD", notEqual, t.nonzero, below, below) // which coverUnderflow has cleared
		w.op("VTESTPD", below, below)
		w.op("JNE", stop)
		w.op("VMOVUPD", above, at("SI"))
	})
	w.label(stop)
	w.retDone()
}
