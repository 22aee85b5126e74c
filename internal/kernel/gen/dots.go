package main

import (
	"math"
	"slices"
)

// Predicates of VCMPPD. notEqual also holds for NaN.
const equal, less, unordered, notEqual = "$0", "$1", "$3", "$4"

// smallestExactProduct is safely above the products whose rounding error can underflow.
const smallestExactProduct = 0x1p-960

var dotParams = []string{"x *float64", "y *float64", "n int", "xMask uint64"}

// prefetchAhead asks for memory that eachVector will soon reach.
func (w *writer) prefetchAhead(base string) { w.op("PREFETCHT1", indexed(4096, base, "BX", 8)) }

// factors loads the next terms of a dot product, and splits their product.
type factors struct {
	*writer
	mask, abs, zero     string
	x, y, product, rest string
}

func (w *writer) newFactors() factors {
	w.load("x", "SI", "y", "DX")
	return factors{w, w.broadcast("xMask"), w.absMask(), w.zero(), w.vector(), w.vector(), w.vector(), w.vector()}
}

func (f factors) split(at func(string) string) {
	f.prefetchAhead("SI")
	f.prefetchAhead("DX")
	f.op("VANDPD", at("SI"), f.mask, f.x)
	f.op("VMOVUPD", at("DX"), f.y)
	f.twoProduct(f.product, f.rest, f.x, f.y)
}

// next leaves |product| in y, and in x too except for NaN where a factor is zero.
func (f factors) next(at func(string) string) {
	f.split(at)
	f.op("VCMPPD", equal, f.zero, f.x, f.x)
	f.op("VCMPPD", equal, f.zero, f.y, f.y)
	f.op("VORPD", f.y, f.x, f.x)
	f.op("VANDPD", f.abs, f.product, f.y)
	f.op("VORPD", f.y, f.x, f.x)
}

func (w *writer) dots() {
	w.binnedDot()
	w.gridDot()
	w.expansionDot()
	w.skipZeros()
}

// skipZeros stops before the first vector with a term that is not a zero times a finite number.
func (w *writer) skipZeros() {
	w.function("skipZerosSIMD", 0, dotParams[:3:3], "done int")
	zero, x, y, product, stop := w.zero(), w.vector(), w.vector(), w.vector(), w.newLabel()
	w.load("x", "SI", "y", "DX")
	w.eachVector(func(at func(string) string) {
		w.op("VCMPPD", notEqual, at("SI"), zero, x)
		w.op("VCMPPD", notEqual, at("DX"), zero, y)
		w.op("VMOVUPD", at("SI"), product)
		w.op("VMULPD", at("DX"), product, product)
		w.op("VCMPPD", notEqual, product, zero, product)
		w.op("VANDPD", y, x, x)
		w.op("VORPD", product, x, x)
		w.op("VTESTPD", x, x)
		w.op("JNE", stop)
	})
	w.label(stop)
	w.retDone()
}

// binnedDot leaves four lanes of each word on any vectors.
func (w *writer) binnedDot() {
	w.function("binnedDot"+w.suffix(), 0,
		append(dotParams, "productOffset float64", "restOffset float64", "lanes *[6][4]float64"), "done int")
	f := w.newFactors()
	bins := []string{w.broadcast("productOffset"), w.zero(), w.broadcast("restOffset"), w.zero()}
	largest, smallest, sum := w.zero(), w.constant(math.Inf(1)), w.vector()
	w.eachVector(func(at func(string) string) {
		f.nextInRange(at, largest, smallest)
		for i, term := range []string{f.product, f.rest} {
			bin, remainders := bins[2*i], bins[2*i+1]
			w.op("VADDPD", term, bin, sum)
			w.op("VSUBPD", sum, bin, bin)
			w.op("VADDPD", bin, term, term)
			w.op("VMOVAPD", sum, bin)
			w.op("VADDPD", term, remainders, remainders)
		}
	})
	words := append(slices.Clone(bins), largest, smallest)
	if w.isa == zmm {
		w.joinHalves(words, sum)
	} else {
		w.storeLanes(words...)
	}
	w.retDone()
}

// nextInRange is next, and also widens the range of the products of nonzero factors.
func (f factors) nextInRange(at func(string) string, largest, smallest string) {
	if f.isa != zmm {
		f.next(at)
		f.op("VMAXPD", largest, f.y, largest)
		f.op("VMINPD", smallest, f.x, smallest) // keeps smallest where x is NaN
		return
	}
	const greaterMagnitude, lesserMagnitude = "$11", "$10"
	f.split(at)
	f.op("VPTESTMQ", f.abs, f.x, "K1")
	f.op("VPTESTMQ", f.abs, f.y, "K1", "K1")
	f.op("VRANGEPD", greaterMagnitude, f.product, largest, largest)
	f.op("VRANGEPD", lesserMagnitude, f.product, smallest, "K1", smallest)
}

// joinHalves stores the words of binnedDot, each with its upper four lanes taken into the lower ones.
func (w *writer) joinHalves(words []string, upper string) {
	offsets := map[int]string{0: w.broadcast("productOffset"), 2: w.broadcast("restOffset")}
	w.load("lanes", "AX")
	for i, word := range words {
		w.op("VEXTRACTF64X4", "$1", word, low256(upper))
		w.halves = true
		if offset, isBin := offsets[i]; isBin {
			w.op("VSUBPD", offset, upper, upper)
		}
		w.op([]string{"VADDPD", "VADDPD", "VADDPD", "VADDPD", "VMAXPD", "VMINPD"}[i], upper, word, word)
		w.op("VMOVUPD", word, mem(i*ymm.bytes, "AX"))
		w.halves = false
	}
}

// gridDot follows kernel.Set.GridDot, and leaves each word less its offset. Some additions are FMAs, to use all pipes.
func (w *writer) gridDot() {
	w.function("gridDot"+w.suffix(), 0, []string{"x *float64", "y *float64", "n int", "offsets *[4]float64", "lanes *[4][8]float64"}, "done int")
	offsets, bins, one := w.vectors(4), w.vectors(4), w.constant(1)
	x, y, product, rest, sum := w.vector(), w.vector(), w.vector(), w.vector(), w.vector()
	w.load("x", "SI", "y", "DX", "offsets", "DI")
	for i, offset := range offsets {
		w.op("VBROADCASTSD", mem(8*i, "DI"), offset)
		w.op("VMOVAPD", offset, bins[i])
	}
	w.eachVector(func(at func(string) string) {
		w.prefetchAhead("SI")
		w.op("VMOVUPD", at("SI"), x)
		w.op("VMOVUPD", at("DX"), y)
		w.twoProduct(product, rest, x, y)
		for first, term := range []string{product, rest} {
			for _, bin := range bins[first:3] {
				w.op("VADDPD", term, bin, sum)
				w.op("VSUBPD", sum, bin, x)
				w.op("VMOVAPD", sum, bin)
				w.op("VFMADD231PD", one, x, term)
			}
			w.op("VFMADD231PD", one, offsets[3], term)
			w.op("VFNMADD231PD", one, offsets[3], term)
			w.op("VADDPD", term, bins[3], bins[3])
		}
	})
	w.load("lanes", "AX")
	for i, bin := range bins {
		w.op("VSUBPD", offsets[i], bin, bin)
		w.op("VMOVUPD", bin, mem(64*i, "AX"))
	}
	w.retDone()
}

// expansionDot stops before the first vector that the expansions cannot hold
// exactly. They are stored only after a vector that they can.
func (w *writer) expansionDot() {
	w.function("expansionDotSIMD", 0, append(dotParams, "lanes *[4][4]float64"), "done int")
	f, words, tiny := w.newFactors(), w.vectors(4), w.constant(smallestExactProduct)
	sum, stop := w.vector(), w.newLabel()
	w.load("lanes", "DI")
	for i, word := range words {
		w.op("VMOVUPD", mem(i*w.bytes, "DI"), word)
	}
	w.eachVector(func(at func(string) string) {
		f.next(at)
		w.op("VCMPPD", less, tiny, f.x, f.x)
		for first, term := range []string{f.product, f.rest} {
			for _, word := range words[first:] {
				w.twoSum(sum, word, term, f.y)
				w.op("VMOVAPD", sum, word)
			}
			w.op("VCMPPD", notEqual, f.zero, term, term)
			w.op("VORPD", term, f.x, f.x)
		}
		w.op("VTESTPD", f.x, f.x)
		w.op("JNE", stop)
		w.storeLanes(words...)
	})
	w.label(stop)
	w.retDone()
}
