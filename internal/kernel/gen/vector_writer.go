package main

import (
	"fmt"
	"go/format"
	"math"
	"strings"
)

// vectorFiles adds the files of package vector, whose Go versions describe each kernel.
func vectorFiles(files map[string][]byte, header string) (err error) {
	var declarations, absent string
	for _, family := range []isa{ymm, zmm} {
		v := &vectorWriter{writer: &writer{isa: family, element: double}, literals: map[string]string{}}
		v.along()
		v.across()
		v.dot()
		v.begin()
		v.combine()
		v.combineClosely()
		v.axpy()
		v.scale()
		if family == ymm {
			v.largest()
		}
		declarations, absent = declarations+v.declarations.String(), absent+v.absent.String()
		name := "vector/" + strings.ToLower(v.suffix()) + "_amd64.s"
		files[name] = fmt.Appendf(nil, "%s!purego\n\n#include \"textflag.h\"\n%s%s", header, &v.data, &v.text)
	}
	const preamble = "\n\npackage vector\n\nimport \"unsafe\"\n"
	files["vector/declarations_amd64.go"], err = format.Source([]byte(header + "!purego" + preamble + declarations))
	if err != nil {
		return err
	}
	files["vector/declarations_other.go"], err = format.Source([]byte(header + "!amd64 || purego" + preamble + absent))
	return err
}

// vectorWriter writes kernels that compute in float64 on operands of either element, and that
// have no scalar tail: a mask selects the lanes that exist.
type vectorWriter struct {
	*writer
	source   element
	data     strings.Builder
	literals map[string]string
	masked   bool // whether loads and stores follow the current mask
}

// The first stack slots of a kernel. AVX2 keeps the address of its table of masks in one.
const (
	maskTableSlot = "0(SP)"
	bitsSlot      = "8(SP)"
	slotBytes     = 16
)

// A kernelKind is one form of a kernel, which its first argument selects.
type kernelKind struct {
	number int
	source element
	write  func()
}

// kernel writes a function with a body for each kind. Their numbers ascend.
func (v *vectorWriter) kernel(name string, frame int, params, results []string, kinds []kernelKind) {
	v.function(name+v.suffix(), slotBytes+frame, append([]string{"kind int"}, params...), results...)
	if v.isa == ymm {
		v.op("LEAQ", v.maskTable(), "AX")
		v.op("MOVQ", "AX", maskTableSlot)
	}
	v.load("kind", "AX")
	v.branchTo(kinds)
}

func (v *vectorWriter) branchTo(kinds []kernelKind) {
	if len(kinds) == 1 {
		v.source, v.taken = kinds[0].source, 0
		kinds[0].write()
		v.ret()
		return
	}
	half, upper := len(kinds)/2, v.newLabel()
	v.op("CMPQ", "AX", imm(kinds[half].number))
	v.op("JGE", upper)
	v.branchTo(kinds[:half])
	v.label(upper)
	v.branchTo(kinds[half:])
}

// table returns read-only words in memory.
func (v *vectorWriter) table(words []uint64) string {
	key := fmt.Sprint(words)
	if _, known := v.literals[key]; !known {
		name := fmt.Sprintf("constant%d<>", len(v.literals))
		v.data.WriteString("\n")
		for i, word := range words {
			fmt.Fprintf(&v.data, "DATA %s+%d(SB)/8, $%#x\n", name, 8*i, word)
		}
		fmt.Fprintf(&v.data, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", name, 8*len(words))
		v.literals[key] = name + "(SB)"
	}
	return v.literals[key]
}

// pattern returns a vector in memory that repeats one word.
func (v *vectorWriter) pattern(word uint64) string {
	words := make([]uint64, v.bytes/8)
	for i := range words {
		words[i] = word
	}
	return v.table(words)
}

func (v *vectorWriter) literal(x float64) string { return v.pattern(math.Float64bits(x)) }

// inRegister loads a vector into a new register.
func (v *vectorWriter) inRegister(from string) string {
	register := v.vector()
	v.op("VMOVUPD", from, register)
	return register
}

// maskTable has 64 bytes for each set of four lanes: their mask for float64s, and then that for float32s.
func (v *vectorWriter) maskTable() string {
	words := make([]uint64, 16*8)
	for lanes := range 16 {
		for lane := range 4 {
			if lanes>>lane&1 != 0 {
				words[8*lanes+lane] = math.MaxUint64
				words[8*lanes+4+lane/2] |= math.MaxUint32 << (lane % 2 * 32)
			}
		}
	}
	return v.table(words)
}

// setMask makes the low bits of AX the current mask. With AVX2 it lasts as long as AX is left alone.
func (v *vectorWriter) setMask() {
	if v.isa == zmm {
		v.op("KMOVB", "AX", "K1")
		return
	}
	v.op("ANDQ", "$15", "AX")
	v.op("SHLQ", "$6", "AX")
	v.op("ADDQ", maskTableSlot, "AX")
}

// underMask runs body with loads and stores that follow the current mask.
func (v *vectorWriter) underMask(body func()) {
	v.masked = true
	body()
	v.masked = false
}

// powerOfTwo sets a register to 2^AX, with AX first brought into the range from 0 to most.
func (v *vectorWriter) powerOfTwo(most int, to string) {
	v.op("XORL", to, to)
	v.op("TESTQ", "AX", "AX")
	v.op("CMOVQLT", to, "AX")
	v.op("CMPQ", "AX", imm(most))
	v.op("CMOVQGT", v.table([]uint64{uint64(most)}), "AX")
	v.op("BTSQ", "AX", to)
}

// lanesBefore sets a register to the bits of those among the next places, from BX on, that lie before end.
func (v *vectorWriter) lanesBefore(end string, places int, to string) {
	v.op("MOVQ", end, "AX")
	v.op("SUBQ", "BX", "AX")
	v.powerOfTwo(places, to)
	v.op("DECQ", to)
}

// operand addresses the vector that lies so many vectors after place BX of an operand.
func (v *vectorWriter) operand(base string, vectors int) string {
	return indexed(vectors*v.lanes()*v.source.size, base, "BX", v.source.size)
}

// fetch loads a vector of the source's elements as float64s. Lanes outside the mask are +0.
func (v *vectorWriter) fetch(from, to string) {
	switch {
	case !v.masked && v.source == double:
		v.op("VMOVUPD", from, to)
	case !v.masked:
		v.op("VCVTPS2PD", from, to)
	case v.isa == zmm && v.source == double:
		v.op("VMOVUPD.Z", from, "K1", to)
	case v.isa == zmm:
		v.op("VCVTPS2PD.Z", from, "K1", to)
	case v.source == double:
		v.op("VMOVUPD", mem(0, "AX"), to)
		v.op("VMASKMOVPD", from, to, to)
	default:
		v.op("VMOVUPS", mem(32, "AX"), low(to))
		v.op("VMASKMOVPS", from, low(to), low(to))
		v.op("VCVTPS2PD", low(to), to)
	}
}

// put stores a register that holds the source's elements, in its half if they are float32s. It may overwrite temp.
func (v *vectorWriter) put(from, to, temp string) {
	move, mask := v.source.mnemonic("VMOVUPD"), mem(0, "AX")
	if v.source == single {
		from, temp, mask = v.halfOf(from), v.halfOf(temp), mem(32, "AX")
	}
	switch {
	case !v.masked:
		v.op(move, from, to)
	case v.isa == zmm:
		v.op(move, from, "K1", to)
	default:
		v.op(move, mask, temp)
		v.op(v.source.mnemonic("VMASKMOVPD"), from, temp, to)
	}
}

// keepMasked copies the lanes of the current mask, and clears the others.
func (v *vectorWriter) keepMasked(from, to string) {
	if v.isa == zmm {
		v.op("VMOVAPD.Z", from, "K1", to)
	} else {
		v.op("VANDPD", mem(0, "AX"), from, to)
	}
}

// swapPairs exchanges each even lane with the next.
func (v *vectorWriter) swapPairs(from, to string) {
	lanes := map[byte]int{'X': 2, 'Y': 4, 'Z': 8}[to[0]]
	v.op("VPERMILPD", imm(0x55&(1<<lanes-1)), from, to)
}

// broadcastPair fills a register with two float64s from memory.
func (v *vectorWriter) broadcastPair(from, to string) {
	v.op(map[isa]string{ymm: "VBROADCASTF128", zmm: "VBROADCASTF64X2"}[v.isa], from, to)
}

// needPlaces jumps away unless so many places from BX on lie before end. It overwrites AX.
func (v *vectorWriter) needPlaces(places int, end, otherwise string) {
	v.op("LEAQ", mem(places, "BX"), "AX")
	v.op("CMPQ", "AX", end)
	v.op("JGT", otherwise)
}

// whilePlaces repeats body, and advances BX, while so many places lie before the register end.
func (v *vectorWriter) whilePlaces(places int, end string, body func()) {
	top, done := v.newLabel(), v.newLabel()
	v.needPlaces(places, end, done)
	v.op("PCALIGN", "$32")
	v.label(top)
	body()
	v.op("ADDQ", imm(places), "BX")
	v.op("LEAQ", mem(places, "BX"), "AX")
	v.op("CMPQ", "AX", end)
	v.op("JLE", top)
	v.label(done)
}

// eachPlace runs body on all vectors from place BX to the register end, the last under a mask. It overwrites R8.
func (v *vectorWriter) eachPlace(end string, body func()) {
	done := v.newLabel()
	v.whilePlaces(v.lanes(), end, body)
	v.op("CMPQ", "BX", end)
	v.op("JGE", done)
	v.lanesBefore(end, v.lanes(), "R8")
	v.op("MOVQ", "R8", "AX")
	v.setMask()
	v.underMask(body)
	v.label(done)
}
