package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// instruction is one line of a kernel, in x86's spelling. A label has a name that ends in a colon.
type instruction struct {
	name     string
	operands []string
}

// routine is a kernel as the writer recorded it.
type routine struct {
	name             string
	frame, arguments int // in bytes
	code             []instruction
}

// The translation's own registers.
const (
	fetched, scratch      = 30, 31 // vectors: an operand from memory, and a step on the way
	addressed, spareWhole = "R16", "R17"
)

// frameStart is where a kernel's stack slots begin, past the saved link register.
const frameStart = 16

// translator rewrites a kernel for arm64, instruction by instruction, with the same value
// in every lane but for the payloads of NaNs. A Y register becomes two NEON registers. Unlike
// on x86, writing an X register leaves the upper half of its Y undefined.
type translator struct {
	strings.Builder
	halves  map[int][2]int // the NEON registers of each vector register
	factors map[int]bool   // the broadcasts that need only fill their first lane
	holding string         // the sum of base and index that addressed holds
}

// neonText returns the arm64 assembly of all that w has written. It panics on an instruction that has no translation.
func (w *writer) neonText() string {
	var t translator
	for _, r := range w.routines {
		if r.frame > 0 {
			r.frame += frameStart
		}
		fmt.Fprintf(&t, textFormat, r.name, r.frame, r.arguments)
		t.allocate(r)
		t.holding = ""
		for i, in := range r.code {
			if !t.vector(in) && !t.control(r.code, i) && !t.integer(in, branchesAt(r.code, i+1)) {
				panic(fmt.Sprintf("%s: %s %v has no NEON form: add one, or make it an AVX2 kernel", r.name, in.name, in.operands))
			}
		}
	}
	return t.String()
}

func (t *translator) line(format string, values ...any) { fmt.Fprintf(t, "\t"+format+"\n", values...) }

var vectorName = regexp.MustCompile(`^[XY]\d+$`)

func vectorNumber(operand string) (number int, ok bool) {
	if !vectorName.MatchString(operand) {
		return 0, false
	}
	number, _ = strconv.Atoi(operand[1:])
	return number, true
}

func (in instruction) destination() string { return in.operands[len(in.operands)-1] }

func (in instruction) broadcasts() bool { return strings.HasPrefix(in.name, "VBROADCASTS") }

func (in instruction) clears() bool {
	return (strings.HasPrefix(in.name, "VXORP") || in.name == "VPXOR") && in.operands[0] == in.operands[1]
}

// allocate gives one NEON register to each vector register whose halves are always equal, and two to the others.
func (t *translator) allocate(r routine) {
	wide := map[int]bool{}
	t.halves, t.factors = map[int][2]int{}, map[int]bool{}
	for _, in := range r.code {
		for i, operand := range in.operands {
			n, ok := vectorNumber(operand)
			if !ok {
				continue
			}
			written := i == len(in.operands)-1 && testedBits[in.name] == 0
			wide[n] = wide[n] || written && operand[0] == 'Y' && !in.broadcasts() && !in.clears()
			soFar, seen := t.factors[n]
			t.factors[n] = (soFar || !seen) && i == 1 && (in.broadcasts() && isMemory(in.operands[0]) || multiplies(in.name))
		}
	}
	next := 0
	for _, n := range slices.Sorted(maps.Keys(wide)) {
		first := next
		if wide[n] {
			next++
		}
		t.halves[n] = [2]int{first, next}
		next++
	}
	if next > fetched {
		panic(r.name + " needs too many registers for NEON")
	}
}

func isMemory(operand string) bool { return strings.HasSuffix(operand, ")") }

var memoryOperand = regexp.MustCompile(`^(-?\d+)\((\w+)\)(?:\((\w+)\*(\d)\))?$`)

// locate returns an address as an arm64 register and an offset.
func (t *translator) locate(operand string) (base string, offset int) {
	parts := memoryOperand.FindStringSubmatch(operand)
	offset, _ = strconv.Atoi(parts[1])
	base = general(parts[2])
	if base == "RSP" {
		offset += frameStart
	}
	if parts[3] == "" {
		return base, offset
	}
	shift := strings.Index("1248", parts[4])
	if sum := fmt.Sprintf("%s<<%d, %s", general(parts[3]), shift, base); sum != t.holding {
		t.line("ADD %s, %s", sum, addressed)
		t.holding = sum
	}
	return addressed, offset
}

// address returns the arm64 operand for the memory that lies some bytes past an x86 operand.
func (t *translator) address(operand string, past int) string {
	if strings.HasSuffix(operand, "(FP)") {
		return operand
	}
	base, offset := t.locate(operand)
	return mem(offset+past, base)
}
