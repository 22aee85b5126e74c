package main

import "math"

// closeSum is the registers of a sum in three words that notices whether it has lost anything.
type closeSum struct {
	stripTile
	top, mid, low, lost string
	offset, midOffset   string
	nans                string
	x, y, p, q, spare   string
	magnify             string
}

// settleStrip writes the kernel for one vector that sumStrip has left open. It has no form for AVX-512.
func (w *writer) settleStrip() {
	w.element = double
	w.stripFunction("settleStrip", []string{"magnify float64", "midRate float64", "results *[4]float64"}, "open int", "nans int")
	w.choose(arg("kind"), 0, 4, func(kind int) {
		t := stripTile{writer: w, numberKind: numberKinds[kind], shape: shape{1, 1}, slots: map[string]int{}}
		t.beginExactly()
		w.taken = 0
		r := w.vectors(12)
		closeSum{t, r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], r[9], r[10], r[11], w.broadcast("magnify")}.write()
	})
}

func (s closeSum) write() {
	s.clearAll([]string{s.lost, s.offset, s.x})
	s.ifSet(arg("readsC"), func() { s.readC(0, s.x) })
	s.op("VMULPD", s.magnify, s.x, s.x)
	s.op("VMULPD", s.magnify, s.x, s.x)
	s.keep("c", s.x)
	s.op("VMULPD", s.slot("betaRe"), s.x, s.nans)
	s.eachTerm(s.measure)
	s.op("VCMPPD", unordered, s.offset, s.nans, s.nans)
	s.op("VMOVMSKPD", s.nans, "AX")
	s.op("MOVQ", "AX", s.args["nans"])
	s.op("VPTEST", s.slot("mask"), s.nans)
	s.unless("JCC", func() { // Every lane is a NaN.
		s.op("MOVQ", "AX", s.args["open"])
		s.ret()
	})
	s.start()
	s.eachTerm(s.add)
	s.stop()
	s.affine()
	s.round()
}

// eachTerm runs body with each pair of magnified factors in x and y.
func (s closeSum) eachTerm(body func()) {
	b := s.writer.vectors(1)
	s.eachHalf(1, func(_, half int) {
		s.factorsOfB(half, b, false)
		s.factorOfA(0, half, s.x, false)
		s.op("VMULPD", s.magnify, s.x, s.x)
		s.op("VMULPD", s.magnify, b[0], s.y)
		body()
	})
}

// measure adds |x·y| to the offset, and notes a loss if the product's error may underflow.
func (s closeSum) measure() {
	s.op("VANDPD", s.slot("abs"), s.x, s.x)
	s.op("VANDPD", s.slot("abs"), s.y, s.y)
	s.op("VMULPD", s.x, s.y, s.p)
	s.op("VADDPD", s.p, s.offset, s.offset)
	if s.widens() {
		return
	}
	s.op("VCMPPD", lessThan, s.slot("floor"), s.p, s.p)
	s.op("VMINPD", s.x, s.y, s.x)
	s.op("VANDPD", s.x, s.p, s.p)
	s.op("VORPD", s.p, s.lost, s.lost)
}

// start turns the sum of magnitudes into the offsets of the two upper words.
func (s closeSum) start() {
	s.op("VADDPD", s.slot("floor"), s.offset, s.offset)
	s.op("VMULPD", s.slot("four"), s.offset, s.offset)
	s.op("VBROADCASTSD", s.args["midRate"], s.midOffset)
	s.op("VMULPD", s.offset, s.midOffset, s.midOffset)
	s.op("VMOVAPD", s.offset, s.top)
	s.op("VMOVAPD", s.midOffset, s.mid)
	s.clearAll([]string{s.low})
}

// deposit adds a term to a larger word, and leaves in it exactly what that rounds away.
func (s closeSum) deposit(word, term string) {
	s.op("VMOVAPD", word, s.spare)
	s.op("VADDPD", term, word, word)
	s.op("VSUBPD", word, s.spare, s.spare)
	s.op("VADDPD", s.spare, term, term)
}

func (s closeSum) add() {
	s.twoProduct(s.p, s.q, s.x, s.y)
	s.deposit(s.top, s.p)
	s.deposit(s.mid, s.p)
	s.deposit(s.mid, s.q)
	s.op("VORPD", s.p, s.lost, s.lost)
	s.op("VORPD", s.q, s.lost, s.lost)
	s.op("VADDPD", s.q, s.p, s.p)
	s.op("VADDPD", s.p, s.low, s.low)
}

// stop takes the offsets off, and leaves a middle word that is at most an error of the top one.
func (s closeSum) stop() {
	s.op("VSUBPD", s.offset, s.top, s.x)
	s.op("VSUBPD", s.midOffset, s.mid, s.mid)
	s.twoSum(s.top, s.x, s.mid, s.spare)
	s.op("VANDPD", s.slot("abs"), s.lost, s.lost)
}

// affine replaces the sum by alpha times it plus beta·c, and adds to midOffset that of the first sum, as alpha scales it.
func (s closeSum) affine() {
	s.keep("top", s.top)
	s.keep("mid", s.mid)
	s.keep("low", s.low)
	inherited := s.nans
	s.op("VMULPD", s.slot("|alphaRe|"), s.midOffset, inherited)
	s.ifMixing(func() {
		s.swapParts(s.midOffset, s.x)
		s.op("VFMADD231PD", s.slot("|alphaIm|"), s.x, inherited)
		s.swapParts(s.lost, s.x)
		s.op("VORPD", s.x, s.lost, s.lost)
	})
	eachTerm := func(body func()) {
		terms := func(part string, load func(from, into string)) {
			for _, term := range [][2]string{{"alpha", "top"}, {"beta", "c"}, {"alpha", "mid"}, {"alpha", "low"}} {
				s.op("VMOVUPD", s.slot(term[0]+part), s.x)
				load(s.slot(term[1]), s.y)
				body()
			}
		}
		terms("Re", func(from, into string) { s.op("VMOVUPD", from, into) })
		s.ifMixing(func() { terms("Im", s.swapParts) })
	}
	s.clearAll([]string{s.offset})
	eachTerm(s.measure)
	s.start()
	eachTerm(s.add)
	s.stop()
	s.op("VADDPD", inherited, s.midOffset, s.midOffset)
}

// round returns the upper ends of the intervals, and the lanes in which the lower ones differ.
func (s closeSum) round() {
	small, width, above, below, slack := s.mid, s.midOffset, s.p, s.q, s.y
	s.op("VADDPD", s.low, s.mid, small)
	s.op("VMULPD", s.slot("rate"), width, width)
	s.fill(slack, math.Float64bits(additionSlack))
	s.op("VANDPD", s.slot("abs"), small, s.x)
	if s.widens() {
		// The small word joins the width, since a second rounding would follow its addition.
		s.op("VORPD", s.x, s.lost, s.lost)
		s.op("VFMADD231PD", s.slot("four"), s.x, width)
		s.op("VANDPD", s.slot("abs"), s.top, s.x)
		s.clearAll([]string{small})
	}
	s.multiplyAdd(slack, s.x, width)
	s.clearAll([]string{s.x})
	s.op("VPCMPEQQ", s.x, s.lost, s.lost)
	s.op("VANDNPD", width, s.lost, width)
	s.op("VADDPD", width, small, above)
	s.op("VSUBPD", width, small, below)
	s.op("VADDPD", s.top, above, above)
	s.op("VADDPD", s.top, below, below)
	if s.widens() {
		gap := s.gapInSingles(above, below, s.spare)
		s.op("VPMOVSXDQ", gap, below)
		s.op("VCVTPS2PD", low(above), above)
	} else {
		s.op("VSUBPD", below, above, below)
	}
	s.op("VPCMPEQQ", s.x, below, below)
	s.op("VMOVMSKPD", below, "AX")
	s.op("XORQ", "$15", "AX")
	s.op("MOVQ", "AX", s.args["open"])
	s.load("results", "AX")
	s.op("VMOVUPD", above, mem(0, "AX"))
	s.ret()
}
