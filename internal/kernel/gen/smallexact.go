package main

import (
	"math"
	"slices"
)

// docs/batch.md proves the offsets and widths of the exact small products.

var smallExactParams = append(smallParams[:len(smallParams):len(smallParams)], "alpha float64", "beta float64", "scalesSum int")

// exactTile is a smallTile with its registers. Outside the loop along the sum, a, b and old are spare.
type exactTile struct {
	smallTile
	sums, lows []string
	a, old     string
	b          []string
	// In AVX-512, olds has an old for each entry, and column an a for each row of a tile of two vectors.
	olds, column []string
}

func (w *writer) eachExactTile(hasLedger bool, body func(t exactTile)) {
	mostRows := []int{5, 3}
	if w.isa == zmm {
		mostRows = []int{8, 4}
	}
	entries := 2 * mostRows[1]
	sums, lows, b, a, old := w.vectors(entries), w.vectors(entries), w.vectors(2), w.vector(), w.vector()
	olds, column := []string{old}, []string{a}
	if w.isa == zmm {
		olds, column = append(olds, w.vectors(entries-1)...), append(column, w.vectors(mostRows[1]-1)...)
	}
	w.eachSmallTile(w.smallShapes(mostRows...), hasLedger, func(t smallTile) {
		n := t.entries()
		body(exactTile{t, sums[:n], lows[:n], a, old, b, olds, column})
	})
}

func (t exactTile) fromLedger(column, into string) string {
	t.op("VBROADCASTSD", field(ledgerEntry, "Ledger_"+column), into)
	return into
}

func (t exactTile) fromArgument(name, into string) string {
	t.op("VBROADCASTSD", t.args[name], into)
	return into
}

// add takes x·y into a two-word sum.
func (t exactTile) add(x, y, sum, low string) {
	t.op("VMOVAPD", sum, t.old)
	t.op("VFMADD231PD", x, y, sum)
	t.op("VSUBPD", sum, t.old, t.old)
	t.op("VFMADD231PD", x, y, t.old)
	t.op("VADDPD", t.old, low, low)
}

// addProducts writes the loop that takes all the terms into the sums. Where registers allow, it
// takes each step of add for all entries together, which on Zen 4 keeps all four pipes full.
func (t exactTile) addProducts(prefetches int) {
	across := t.shape.vectors
	t.eachTerm(prefetches, t.b, func(column []string) {
		if t.isa == ymm {
			for row, address := range column {
				t.op("VBROADCASTSD", address, t.a)
				for v := range across {
					t.add(t.b[v], t.a, t.sums[row*across+v], t.lows[row*across+v])
				}
			}
			return
		}
		var byRow []multiplier
		for row, address := range column {
			byRow = append(byRow, t.multiplierAt(address, t.column[row%len(t.column)]))
		}
		t.addAll(func(i int, sum string) { byRow[i/across](t.b[i%across], sum) })
	})
}

// addAll is add for each entry, given a way to add its product to a register.
func (t exactTile) addAll(addProduct func(entry int, sum string)) {
	for i, sum := range t.sums {
		t.op("VMOVAPD", sum, t.olds[i])
		addProduct(i, sum)
	}
	for i, sum := range t.sums {
		t.op("VSUBPD", sum, t.olds[i], t.olds[i])
	}
	for i := range t.sums {
		addProduct(i, t.olds[i])
	}
	for i, low := range t.lows {
		t.op("VADDPD", t.olds[i], low, low)
	}
}

// roundEnds replaces the words of an entry, whose offset is already taken off, by the
// rounded ends of its interval. It overwrites old.
func (t exactTile) roundEnds(entry int, width string) (above, below string) {
	hi, lo := t.sums[entry], t.lows[entry]
	t.op("VADDPD", width, lo, t.old)
	t.op("VSUBPD", width, lo, lo)
	t.op("VADDPD", hi, lo, lo)
	t.op("VADDPD", hi, t.old, hi)
	return hi, lo
}

// smallByNorms writes the product in which all entries share their offsets. Nothing in it may
// overflow. It gathers the bits in which the ends of any interval differ.
func (w *writer) smallByNorms() {
	params := slices.Concat(smallExactParams, []string{"startsWithC int", "sumOffset float64", "offset float64", "width float64"})
	w.function(w.smallName("smallByNorms"), w.frameFor(2), params, "open int")
	gaps := w.slot(1)
	if w.isa == zmm {
		gaps = "Z31"
	}
	w.op("VMOVUPD", w.fill(w.prefix+"0", 0), gaps)
	w.eachExactTile(false, func(t exactTile) {
		t.startByNorms()
		t.addProducts(max(2, t.linesPerRound()/t.shape.vectors)) // Members with wider tiles take more rounds.
		offset := t.fromArgument("offset", t.b[0])
		w.ifSet(w.args["scalesSum"], func() { t.scaleByNorms(offset) })
		width := t.fromArgument("width", t.a)
		t.eachEntry(func(i int, address string) {
			w.op("VSUBPD", offset, t.sums[i], t.sums[i])
			above, below := t.roundEnds(i, width)
			t.write(i, above, address, t.old)
			const orWithXor = "$0xF6"
			switch {
			case w.isa == zmm && t.partial(i):
				w.op("VPTERNLOGQ", orWithXor, above, below, "K1", gaps)
			case w.isa == zmm:
				w.op("VPTERNLOGQ", orWithXor, above, below, gaps)
			default:
				w.op("VXORPD", above, below, below)
				if t.partial(i) {
					w.op("VANDPD", t.old, below, below)
				}
			}
		})
		if w.isa == ymm {
			w.op("VORPD", gaps, w.joinAll("VORPD", t.lows), t.old)
			w.op("VMOVUPD", t.old, gaps)
		}
	})
	if w.isa == zmm {
		w.op("VPTESTMQ", gaps, gaps, "K1")
		w.op("KMOVW", "K1", "AX")
	} else {
		w.op("VMOVUPD", gaps, "Y0")
		w.op("XORQ", "AX", "AX")
		w.op("VPTEST", "Y0", "Y0")
		w.op("SETNE", "AL")
	}
	w.op("MOVQ", "AX", w.args["open"])
	w.ret()
}

// startByNorms starts each sum at its offset, and with beta·c if alpha is 1.
func (t exactTile) startByNorms() {
	offset := t.fromArgument("sumOffset", t.a)
	for _, sum := range t.sums {
		t.op("VMOVAPD", offset, sum)
	}
	t.either(t.args["startsWithC"], func() { t.clearAll(t.lows) }, func() {
		beta, c := t.fromArgument("beta", t.b[0]), t.b[1]
		t.eachEntry(func(i int, address string) {
			t.read(i, address, c)
			t.op("VFMADD231PD", c, beta, t.sums[i])
			t.op("VSUBPD", t.sums[i], offset, t.lows[i])
			t.op("VFMADD231PD", c, beta, t.lows[i])
		})
	})
}

// scaleByNorms replaces each sum by alpha times it plus beta·c, on a new offset.
func (t exactTile) scaleByNorms(offset string) {
	t.fromArgument("sumOffset", t.a)
	for _, sum := range t.sums {
		t.op("VSUBPD", t.a, sum, sum)
	}
	alpha, hi := t.fromArgument("alpha", t.a), t.b[1]
	for i, sum := range t.sums {
		t.op("VMOVAPD", sum, hi)
		t.op("VFMADD213PD", offset, alpha, sum)
		t.op("VSUBPD", sum, offset, t.old)
		t.op("VFMADD231PD", hi, alpha, t.old)
		t.op("VFMADD213PD", t.old, alpha, t.lows[i])
	}
	t.ifSet(t.args["readsC"], func() {
		beta, c := t.fromArgument("beta", t.a), t.b[1]
		t.eachEntry(func(i int, address string) {
			t.read(i, address, c)
			t.add(c, beta, t.sums[i], t.lows[i])
		})
	})
}

// magnitudeSlots are the stack slots of smallByMagnitudes.
type magnitudeSlots struct {
	abs, exponent, twelve, rate, alpha, absAlpha, beta, offset string
	// widths holds an entry's offset at first, and c its old value.
	widths, c []string
}

// finishRate times an offset is the width of a sum of three terms.
const finishRate = 0x1p-100

// smallByMagnitudes writes the product in which each entry has offsets of its own. It stores
// a NaN in place of any that it cannot certify, and notes that in the ledger.
func (w *writer) smallByMagnitudes() {
	const firstEntry = 9
	w.function("smallByMagnitudesAVX2", w.frameFor(firstEntry+12), append(smallExactParams, "ledger *Ledger"))
	s := magnitudeSlots{
		abs: w.slot(1), exponent: w.slot(2), twelve: w.slot(3), rate: w.slot(4),
		alpha: w.slot(5), absAlpha: w.slot(6), beta: w.slot(7), offset: w.slot(8),
	}
	for i := range 6 {
		s.widths, s.c = append(s.widths, w.slot(firstEntry+i)), append(s.c, w.slot(firstEntry+6+i))
		w.op("VMOVUPD", w.fill("Y0", 0), s.c[i])
	}
	w.op("VMOVUPD", w.fill("Y0", absBits), s.abs)
	w.op("VMOVUPD", w.fill("Y0", 0x7FF<<52), s.exponent)
	w.op("VMOVUPD", w.fill("Y0", math.Float64bits(12)), s.twelve)
	w.op("VMOVUPD", w.fill("Y0", math.Float64bits(finishRate)), s.rate)
	w.op("VBROADCASTSD", w.args["beta"], "Y0")
	w.op("VMOVUPD", "Y0", s.beta)
	w.op("VBROADCASTSD", w.args["alpha"], "Y0")
	w.op("VMOVUPD", "Y0", s.alpha)
	w.op("VANDPD", s.abs, "Y0", "Y0")
	w.op("VMOVUPD", "Y0", s.absAlpha)

	w.eachExactTile(true, func(t exactTile) {
		w.clearAll(t.sums)
		w.op("VMOVUPD", s.abs, t.old)
		t.eachTerm(0, t.b, func(column []string) {
			for _, b := range t.b[:t.shape.vectors] {
				w.op("VANDPD", t.old, b, b)
			}
			for row, address := range column {
				w.op("VBROADCASTSD", address, t.a)
				w.op("VANDPD", t.old, t.a, t.a)
				for v, b := range t.b[:t.shape.vectors] {
					w.op("VFMADD231PD", b, t.a, t.sums[row*t.shape.vectors+v])
				}
			}
		})
		for i, sum := range t.sums {
			s.offsetFor(w, sum, s.widths[i])
		}
		t.clearAll(t.lows)
		t.addProducts(0)

		limit, rate := t.fromLedger("sumOffset", t.b[0]), t.fromLedger("width", t.b[1])
		for i, sum := range t.sums {
			w.op("VMOVUPD", s.widths[i], t.a)
			w.op("VSUBPD", t.a, sum, sum)
			w.op("VCMPPD", "$14", limit, t.a, t.old) // greater
			w.op("VMULPD", rate, t.a, t.a)
			w.op("VANDPD", t.old, t.a, t.a)
			w.op("VMOVUPD", t.a, s.widths[i])
		}
		w.ifSet(w.args["readsC"], func() {
			t.eachEntry(func(i int, address string) {
				t.read(i, address, t.a)
				w.op("VMOVUPD", t.a, s.c[i])
			})
		})
		w.load("readsC", "AX")
		w.op("ORQ", w.args["scalesSum"], "AX")
		w.unless("JEQ", func() {
			for i := range t.sums {
				t.finishByMagnitudes(s, i)
			}
		})
		t.certifyEach(s.widths)
	})
	w.ret()
}

func (t exactTile) certifyEach(widths []string) {
	t.eachEntry(func(i int, address string) {
		above, below := t.roundEnds(i, widths[i])
		t.op("VCMPPD", "$4", above, below, below) // unequal or unordered
		t.op("VORPD", above, below, above)
		t.write(i, above, address, t.old)
		if t.partial(i) {
			t.op("VANDPD", t.old, below, below)
		}
	})
	t.op("VMOVMSKPD", t.joinAll("VORPD", t.lows), "AX")
	t.op("ORQ", "AX", field(ledgerEntry, "Ledger_open"))
}

// offsetFor turns a sum of magnitudes into its offset, and keeps a copy.
func (s magnitudeSlots) offsetFor(w *writer, sum, copyTo string) {
	w.op("VANDPD", s.exponent, sum, sum)
	w.op("VMULPD", s.twelve, sum, sum)
	w.op("VMOVUPD", sum, copyTo)
}

// finishByMagnitudes replaces an entry by the two-word sum of alpha·hi, alpha·lo and beta·c.
func (t exactTile) finishByMagnitudes(s magnitudeSlots, i int) {
	hi, lo, sum, low, x := t.sums[i], t.lows[i], t.b[0], t.b[1], t.a
	t.op("VANDPD", s.abs, hi, sum)
	t.op("VANDPD", s.abs, lo, low)
	t.op("VADDPD", low, sum, sum)
	t.op("VMOVUPD", s.c[i], x)
	t.op("VMULPD", s.beta, x, low)
	t.op("VANDPD", s.abs, low, low)
	t.op("VFMADD132PD", s.absAlpha, low, sum)
	offset := s.offset
	s.offsetFor(t.writer, sum, offset)

	t.clearAll([]string{low})
	t.add(s.alpha, hi, sum, low)
	t.add(s.alpha, lo, sum, low)
	t.add(s.beta, x, sum, low)
	t.op("VSUBPD", offset, sum, hi)
	t.op("VMOVAPD", low, lo)

	// The charge is left out only where neither sum can have rounded.
	inexact, width := t.fromLedger("offset", t.old), x
	t.op("VCMPPD", "$1", offset, inexact, inexact) // less
	t.op("VMOVUPD", s.widths[i], width)
	t.clearAll([]string{low})
	t.op("VCMPPD", "$4", low, width, low)
	t.op("VORPD", low, inexact, inexact)
	t.op("VANDPD", offset, inexact, inexact)
	t.op("VMULPD", s.absAlpha, width, width)
	t.op("VFMADD231PD", s.rate, inexact, width)
	t.op("VMOVUPD", width, s.widths[i])
}
