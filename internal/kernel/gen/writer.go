package main

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// isa is a family of vector registers.
type isa struct {
	prefix    string
	bytes     int
	registers int
}

var (
	ymm = isa{"Y", 32, 16}
	zmm = isa{"Z", 64, 32}
	// neon is spelled as x86 with more registers, for the translator, which keeps two.
	neon = isa{"X", 16, 30}
)

// writer collects assembly functions and their Go declarations. Registers are
// assigned by hand, since the tile kernels use every one and rotate them.
type writer struct {
	isa
	element
	portable           bool            // whether its line kernels get a NEON form too
	dispatchers        strings.Builder // generic functions, for every build
	text, declarations strings.Builder
	absent             strings.Builder   // the declarations for builds whose sets never call them
	args               map[string]string // operands of the current function's arguments
	taken              int               // vector registers handed out in it
	routines           []routine         // the same functions as in text, for the translator
	steps              int               // in a round of a tile's loop, unless the default
	labels             int
	halves             bool // whether instructions use the lower halves of the Z registers that they name
}

// suffix ends the names of line kernels.
func (w *writer) suffix() string {
	switch {
	case w.portable:
		return "SIMD"
	case w.isa == zmm:
		return "AVX512"
	}
	return "AVX2"
}

// function starts a function. Parameters and results are "name type", each in
// eight bytes; frame is the size of its stack frame.
func (w *writer) function(name string, frame int, params []string, results ...string) {
	params = slices.Clone(params)
	for i, param := range params {
		params[i] = w.typed(param)
	}
	signature := fmt.Sprintf("func %s(%s) (%s)", name, strings.Join(params, ", "), strings.Join(results, ", "))
	fmt.Fprintf(&w.declarations, "\n//go:noescape\n%s\n", signature)
	fmt.Fprintf(&w.absent, "\n%s {\npanic(\"kernel: no assembly in this build\")\n}\n", signature)
	w.args, w.taken, w.labels = map[string]string{}, 0, 0
	var end int
	for i, param := range append(params, results...) {
		arg, kind, _ := strings.Cut(param, " ")
		w.args[arg] = fmt.Sprintf("%s+%d(FP)", arg, 8*i)
		end = 8*i + 8
		if kind == single.goType {
			end = 8*i + single.size
		}
	}
	header := fmt.Sprintf(textFormat, name, frame, end)
	if frame > largestUnsplitFrame {
		header = strings.Replace(header, "NOSPLIT, ", "", 1)
	}
	w.text.WriteString(header)
	w.routines = append(w.routines, routine{name: name, frame: frame, arguments: end})
}

// largestUnsplitFrame is what the linker allows without a check of the stack.
const largestUnsplitFrame = 768

const textFormat = "\nTEXT ·%s(SB), NOSPLIT, $%d-%d\n"

func (w *writer) record(name string, operands ...string) {
	current := &w.routines[len(w.routines)-1]
	current.code = append(current.code, instruction{name, slices.Clone(operands)})
}

func (w *writer) ret() {
	w.op("VZEROUPPER")
	w.op("RET")
}

// op writes an instruction, with its operands in Go's order: the destination last.
func (w *writer) op(name string, operands ...string) { w.exactly(w.mnemonic(name), operands...) }

// integerBroadcasts give the same bits. On Zen 4 they need only a load port, where the
// 512-bit floating-point forms also take a turn on an adder.
var integerBroadcasts = map[string]string{"VBROADCASTSD": "VPBROADCASTQ", "VBROADCASTSS": "VPBROADCASTD"}

// exactly is op with no translation for the element.
func (w *writer) exactly(name string, operands ...string) {
	// go vet takes VPBROADCASTD of an argument for an 8-byte load.
	if integer, ok := integerBroadcasts[name]; ok && w.isa == zmm && !strings.HasSuffix(operands[0], "(FP)") {
		name = integer
	}
	if w.halves {
		operands = slices.Clone(operands)
		for i, operand := range operands {
			if number, isVector := strings.CutPrefix(operand, zmm.prefix); isVector {
				operands[i] = ymm.prefix + number
			}
		}
	}
	w.record(name, operands...)
	w.text.WriteString(strings.TrimRight("\t"+name+" "+strings.Join(operands, ", "), " ") + "\n")
}

// interleave writes the instructions of some equally long bodies in turn, to hide the latency of each.
func (w *writer) interleave(ways int, body func(way int, w *writer)) {
	var bodies [][]instruction
	for way := range ways {
		aside := &writer{isa: w.isa, element: w.element, routines: make([]routine, 1)}
		body(way, aside)
		bodies = append(bodies, aside.routines[0].code)
	}
	for step := range bodies[0] {
		for _, code := range bodies {
			w.exactly(code[step].name, code[step].operands...)
		}
	}
}

func (w *writer) newLabel() string {
	w.labels++
	return "l" + strconv.Itoa(w.labels)
}

func (w *writer) label(name string) {
	w.record(name + ":")
	w.text.WriteString(name + ":\n")
}

func imm(n int) string { return "$" + strconv.Itoa(n) }

func mem(offset int, base string) string { return fmt.Sprintf("%d(%s)", offset, base) }

func indexed(offset int, base, index string, scale int) string {
	return fmt.Sprintf("%d(%s)(%s*%d)", offset, base, index, scale)
}

// strided addresses row 0, 1 or 2 after base.
func strided(offset int, base, stride string, row int) string {
	if row == 0 {
		return mem(offset, base)
	}
	return indexed(offset, base, stride, row)
}

// load moves arguments into general registers, given as pairs of name and register.
func (w *writer) load(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		w.op("MOVQ", w.args[pairs[i]], pairs[i+1])
	}
}

// loadStride loads an argument that counts elements as a number of bytes.
func (w *writer) loadStride(name, register string) {
	w.load(name, register)
	w.op("SHLQ", imm(bits.TrailingZeros(uint(w.size))), register)
}

// vector hands out a vector register.
func (w *writer) vector() string {
	if w.taken == w.registers {
		panic("out of vector registers")
	}
	w.taken++
	return w.prefix + strconv.Itoa(w.taken-1)
}

func (w *writer) vectors(n int) []string {
	registers := make([]string, n)
	for i := range registers {
		registers[i] = w.vector()
	}
	return registers
}

// low names the low 128 bits of a vector register.
func low(register string) string { return "X" + register[1:] }

// low256 names its low 256 bits.
func low256(register string) string { return ymm.prefix + register[1:] }

// halfOf names the half of a register that holds as many float32s as it has float64s.
func (w *writer) halfOf(register string) string {
	if w.isa == zmm {
		return low256(register)
	}
	return low(register)
}

func (w *writer) zero() string {
	register := w.vector()
	w.op("VXORPD", register, register, register)
	return register
}

// broadcast fills a new register with an argument.
func (w *writer) broadcast(arg string) string {
	register := w.vector()
	w.op("VBROADCASTSD", w.args[arg], register)
	return register
}

// fill sets every lane of register to a pattern. It overwrites AX.
func (w *writer) fill(register string, pattern uint64) string {
	w.op("MOVQ", fmt.Sprintf("$%#x", pattern), "AX")
	w.op("VMOVQ", "AX", low(register))
	w.op("VBROADCASTSD", low(register), register)
	return register
}

const absBits = 1<<63 - 1

func (w *writer) constant(x float64) string { return w.fill(w.vector(), math.Float64bits(x)) }

func (w *writer) absMask() string { return w.fill(w.vector(), absBits) }

// countDown repeats body while counter is at least step, taking step from it each time.
func (w *writer) countDown(counter string, step int, body func()) {
	top, done := w.newLabel(), w.newLabel()
	w.op("SUBQ", imm(step), counter)
	w.op("JLT", done)
	w.op("PCALIGN", "$32")
	w.label(top)
	body()
	w.op("SUBQ", imm(step), counter)
	w.op("JGE", top)
	w.label(done)
	w.op("ADDQ", imm(step), counter)
}

// eachVector repeats body for the whole vectors among the first n elements, where n is an
// argument. BX counts the elements done, and at addresses the current vector after a base.
func (w *writer) eachVector(body func(at func(base string) string)) {
	lanes := w.lanes()
	w.load("n", "CX")
	w.op("XORQ", "BX", "BX")
	w.countDown("CX", lanes, func() {
		body(func(base string) string { return indexed(0, base, "BX", w.size) })
		w.op("ADDQ", imm(lanes), "BX")
	})
}

// retDone returns the number of elements that eachVector finished.
func (w *writer) retDone() {
	w.op("MOVQ", "BX", w.args["done"])
	w.ret()
}

// storeLanes writes registers one after another at the address in the argument lanes.
func (w *writer) storeLanes(registers ...string) {
	w.load("lanes", "AX")
	for i, register := range registers {
		w.op("VMOVUPD", register, mem(i*w.bytes, "AX"))
	}
}
