package main

// The constants mirror those in package vector.
const (
	// Bytes from a high word of vector.Sums to its low word, and to its offset.
	lowWord    = 8 * (4096 + 40)
	offsetWord = 2 * lowWord
	// driftShift leaves the bits of a sum that must stay those of its offset.
	driftShift = 48
)

// A sumStep is a way to add one term to a sum.
type sumStep int

const (
	fromOffset sumStep = iota
	withRunningBound
	measuring
)

// sumKinds lists each step for real and for complex numbers, numbered as in package vector.
func sumKinds(write func(step sumStep, parts int)) (kinds []kernelKind) {
	for step, source := range []element{fromOffset: double, withRunningBound: single, measuring: double} {
		for parts := 1; parts <= 2; parts++ {
			kinds = append(kinds, kernelKind{len(kinds), source, func() { write(sumStep(step), parts) }})
		}
	}
	return kinds
}

// laneSums is a vector of unfinished sums. Only those from an offset have drift, the bits of high that have changed.
type laneSums struct{ high, low, drift string }

// as names the sums in registers of another width.
func (c laneSums) as(prefix string) laneSums {
	rename := func(register string) string {
		if register == "" {
			return ""
		}
		return prefix + register[1:]
	}
	return laneSums{rename(c.high), rename(c.low), rename(c.drift)}
}

// summer writes the steps of vector.Lane.
type summer struct {
	*vectorWriter
	step         sumStep
	parts        int
	chains       []laneSums
	before, temp string
	x            string
	held         []string // first factors: one for each line if there is room, or else one for all
	keep         string
}

// newSummer leaves so many registers spare. A kernel that measures has the argument keep.
func (v *vectorWriter) newSummer(step sumStep, parts, chains, spare int) *summer {
	s := &summer{vectorWriter: v, step: step, parts: parts, chains: make([]laneSums, chains), before: v.vector(), x: v.vector()}
	s.temp = s.x
	for i := range s.chains {
		s.chains[i] = laneSums{high: v.vector(), low: v.vector()}
		if step == fromOffset {
			s.chains[i].drift = v.vector()
		}
	}
	switch step {
	case fromOffset:
		s.temp = v.vector()
	case withRunningBound:
	case measuring:
		s.keep = v.broadcast("keep")
	}
	s.held = v.vectors(1)
	if v.registers-v.taken-spare >= chains-1 {
		s.held = append(s.held, v.vectors(chains-1)...)
	}
	return s
}

// factor loads a vector of factors.
func (s *summer) factor(from, to string) {
	s.fetch(from, to)
	if s.step == measuring {
		s.op("VANDPD", s.keep, to, to)
	}
}

// first returns the first factors of line i, which it loads unless they are still held from the pass before.
func (s *summer) first(i, pass int, from string) string {
	register := s.held[i%len(s.held)]
	if pass == 0 || len(s.held) == 1 {
		s.factor(from, register)
	}
	return register
}

func (s *summer) clear(registers ...string) {
	for _, register := range registers {
		if register != "" {
			s.op("VXORPD", register, register, register)
		}
	}
}

// noteDrift adds the bits in which high differs from before.
func (s *summer) noteDrift(c laneSums, before string) {
	if s.isa == zmm {
		s.op("VPTERNLOGQ", "$0xF6", before, c.high, c.drift)
		return
	}
	temp := before[:1] + s.temp[1:]
	s.op("VXORPD", before, c.high, temp)
	s.op("VORPD", temp, c.drift, c.drift)
}

// add adds a·x.
func (s *summer) add(c laneSums, a, x string) {
	if s.step == fromOffset {
		s.op("VMOVAPD", c.high, s.before)
	}
	s.op("VFMADD231PD", a, x, c.high)
	switch s.step {
	case fromOffset:
		s.noteDrift(c, s.before)
		s.op("VSUBPD", c.high, s.before, s.before)
		s.op("VFMADD231PD", a, x, s.before)
		s.op("VADDPD", s.before, c.low, c.low)
	case withRunningBound:
		s.op("VFMADD231PD", c.high, c.high, c.low)
	case measuring:
		s.op("VMINPD", a, x, s.before)
		s.op("VADDPD", s.before, c.low, c.low)
	}
}

// settle moves what it can of low to high, and then spoils the sums that have drifted.
func (s *summer) settle(c laneSums) {
	before := c.high[:1] + s.before[1:]
	s.op("VMOVAPD", c.high, before)
	s.op("VADDPD", c.low, c.high, c.high)
	s.noteDrift(c, before)
	s.op("VSUBPD", c.high, before, before)
	s.op("VADDPD", before, c.low, c.low)
	s.spoil(c)
}

// spoil makes low a NaN where high has drifted.
func (s *summer) spoil(c laneSums) {
	s.op("VPSRLQ", imm(driftShift), c.drift, c.drift)
	if s.isa == zmm {
		s.op("VPTESTMQ", c.drift, c.drift, "K2")
		s.op("VPTERNLOGQ", "$0xFF", c.low, c.low, "K2", c.low)
		return
	}
	s.op("VPCMPGTQ", s.pattern(0), c.drift, c.drift)
	s.op("VORPD", c.drift, c.low, c.low)
}

// endChain prepares a chain along a line for the sum of its lanes. It takes off the start, if there is
// one, and applies the signs of one part of a complex product, at the address in AX.
func (s *summer) endChain(c laneSums, start string, part int) {
	const levels = 5 // of the additions that join 32 lanes
	switch s.step {
	case fromOffset:
		s.op("VSUBPD", start, c.high, c.high)
	case withRunningBound:
		s.op("VMULPD", s.literal(levels), c.high, s.before)
		s.op("VFMADD231PD", s.before, s.before, c.low)
	case measuring:
	}
	if s.parts == 1 {
		return
	}
	s.broadcastPair(mem(16*part, "AX"), s.before)
	s.op("VXORPD", s.before, c.high, c.high)
	if s.step == fromOffset {
		s.op("VXORPD", s.before, c.low, c.low)
	}
}

// eachWord calls join with each word of some chains, and the instruction that joins two such words.
func (s *summer) eachWord(chains []laneSums, join func(op string, registers []string)) {
	var highs, lows, drifts []string
	for _, c := range chains {
		highs, lows, drifts = append(highs, c.high), append(lows, c.low), append(drifts, c.drift)
	}
	join("VADDPD", highs)
	join("VADDPD", lows)
	if s.step == fromOffset {
		join("VORPD", drifts)
	}
}

// joinLanes joins all lanes of each of one, two or four registers, and leaves the results side by side in the first.
func (s *summer) joinLanes(op string, registers []string) {
	temp := s.before
	for i := 0; i < len(registers); i += 2 {
		first, second := registers[i], registers[min(i+1, len(registers)-1)]
		s.op("VUNPCKHPD", second, first, temp)
		s.op("VUNPCKLPD", second, first, first)
		s.op(op, temp, first, first)
		if s.isa == zmm {
			s.op("VEXTRACTF64X4", "$1", first, low256(temp))
			s.op(op, low256(temp), low256(first), low256(first))
		}
	}
	if len(registers) < 4 {
		s.op("VEXTRACTF128", "$1", low256(registers[0]), low(temp))
		s.op(op, low(temp), low(registers[0]), low(registers[0]))
		return
	}
	first, second := low256(registers[0]), low256(registers[2])
	s.op("VPERM2F128", "$0x21", second, first, low256(temp))
	s.op("VBLENDPD", "$12", second, first, first)
	s.op(op, low256(temp), first, first)
}
