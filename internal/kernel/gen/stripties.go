package main

import "math"

// Numbers with few bits give ties and zeros, which no interval certifies. But their sums are not rounded, and need none.

func (t stripTile) keepLimits() {
	t.keepBits("minus one", math.MaxUint64)
	for _, name := range []string{"productLimit", "betaLimit"} {
		t.op("VBROADCASTSD", arg(name), t.prefix+"0")
		t.keep(name, t.prefix+"0")
	}
}

// dropNeedlessWidths clears size in the lanes where it is below both limits. It overwrites c and the spare register.
func (t sumTile) dropNeedlessWidths(group endings, spare func(e ending) string) {
	t.ifSet(arg("Quantum"), func() {
		group.each(func(e ending) {
			t.lowestBit(e.c, spare(e))
			t.op("VMULPD", t.slot("betaLimit"), e.c, e.c)
			t.op("VMINPD", t.slot("productLimit"), e.c, e.c) // This passes over a NaN in c.
			if t.complex {
				t.swapParts(e.c, spare(e))
				t.op("VMINPD", spare(e), e.c, e.c)
			}
			if t.hasMasks() {
				t.op("VCMPPD", lessThan, e.c, e.size, "K2")
				t.op("VXORPD", e.size, e.size, "K2", e.size)
			} else {
				t.op("VCMPPD", lessThan, e.c, e.size, e.c)
				t.op("VANDNPD", e.size, e.c, e.size)
			}
		})
	})
}

// lowestBit replaces x by a little less than the value of its lowest bit, or at least half of that. Zero becomes a NaN.
func (t stripTile) lowestBit(x, spare string) {
	t.op("VANDPD", t.slot("abs"), x, x)
	t.op("VPADDQ", t.slot("minus one"), x, spare)
	t.op("VANDPD", x, spare, spare)
	t.op("VSUBPD", spare, x, x)
	t.op("VPADDQ", t.slot("minus one"), x, x)
}
