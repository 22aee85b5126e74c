package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// General registers of the small products. The tile pointers move from tile to tile, and the
// term pointers along the sum. The one kernel with a ledger has no tile tall enough to need lowerA.
const (
	tileA, tileB, tileC, termA, termB = "R8", "R9", "R10", "AX", "BX"
	aRow1, aRow3, lowerA, ledgerEntry = "SI", "DI", "DX", "DX"
	bRow, cRowStride                  = "R12", "R13"
	termsLeft, thisRegion             = "CX", "R15"
)

// upcoming walks through the operands of a later member, to prefetch them. The first is 0 if nothing is prefetched.
var upcoming = [3]string{"R11", "R14", "BP"}

// Their stack frame. Vector slots follow the words.
const (
	memberIndex, regionsLeft, middleLeft = "0(SP)", "8(SP)", "16(SP)"
	baseA, baseB, baseC                  = "24(SP)", "32(SP)", "40(SP)"
	aCol, tilesLeft                      = "48(SP)", "56(SP)"
	paceWord, frameWords                 = 8, 12
)

var smallParams = []string{
	"a *place", "b *place", "c *place", "t *tiling", "k int", "readsC int",
}

// field names a field of a struct of package kernel, by its path in go_asm.h.
func field(base string, path ...string) string {
	return fmt.Sprintf("(%s)(%s)", strings.Join(path, "+"), base)
}

// smallTile writes the code for one shape of tile. If masked, its last vector may be partial.
// In AVX-512 the mask is K1, a tile with none needs contiguous rows in A, and a halved tile has the vectors of AVX2.
type smallTile struct {
	*writer
	shape
	masked, halved bool
}

// id is kernel.kernelShape.id.
func (t smallTile) id() int {
	id := 16*t.rows + 4*(t.shape.vectors-1)
	if t.halved {
		id += 2
	}
	if t.masked {
		id++
	}
	return id
}

func (w *writer) slot(i int) string { return mem(8*frameWords+i*w.bytes, "SP") }

// pace is the word that tells how far an upcoming pointer moves after each prefetch.
func pace(operand int) string { return mem(8*(paceWord+operand), "SP") }

func (w *writer) frameFor(slots int) int { return 8*frameWords + slots*w.bytes }

// tailMask is the slot that holds the lanes of a partial vector.
func (w *writer) tailMask() string { return w.slot(0) }

// smallShapes lists the tiles by id, given the most rows for each number of vectors.
func (w *writer) smallShapes(mostRows ...int) (tiles []smallTile) {
	for rows := 1; rows <= slices.Max(mostRows); rows++ {
		for i, most := range mostRows {
			for _, halved := range []bool{false, true} {
				if rows > most || (halved && (w.isa != zmm || i > 0)) {
					continue
				}
				if w.isa == ymm || (rows%4 == 0 && i < 2) { // as in kernel.kernelShape.id
					tiles = append(tiles, smallTile{w, shape{rows, i + 1}, false, halved})
				}
				tiles = append(tiles, smallTile{w, shape{rows, i + 1}, true, halved})
			}
		}
	}
	return tiles
}

// smallName completes the name of a product.
func (w *writer) smallName(stem string) string {
	if w.isa == zmm {
		return stem + w.infix + "AVX512"
	}
	return stem + w.infix + "AVX2"
}

// unless skips body if a jump's condition holds.
func (w *writer) unless(jump string, body func()) {
	skip := w.newLabel()
	w.op(jump, skip)
	body()
	w.label(skip)
}

// ifSet runs body if a word in memory is not zero.
func (w *writer) ifSet(word string, body func()) {
	w.op("CMPQ", word, "$0")
	w.unless("JEQ", body)
}

// either runs one of two bodies, by whether a word in memory is zero.
func (w *writer) either(word string, zero, set func()) {
	done := w.newLabel()
	w.ifSet(word, func() {
		set()
		w.op("JMP", done)
	})
	zero()
	w.label(done)
}

// repeat runs body until a positive counter has come down to zero.
func (w *writer) repeat(counter string, body func()) {
	top := w.newLabel()
	w.label(top)
	body()
	w.op("DECQ", counter)
	w.op("JNE", top)
}

// unrolled uses up a counter with bodies of unroll steps, and then of one.
func (w *writer) unrolled(counter string, unroll int, body func(steps int)) {
	w.op("SUBQ", imm(unroll), counter)
	w.unless("JLT", func() {
		top := w.newLabel()
		w.label(top)
		body(unroll)
		w.op("SUBQ", imm(unroll), counter)
		w.op("JGE", top)
	})
	w.op("ADDQ", imm(unroll), counter)
	w.unless("JEQ", func() { w.repeat(counter, func() { body(1) }) })
}

// locate finds a member's first entry, from the address of a place.
func (w *writer) locate(place, member, into string) {
	w.op("MOVQ", member, into)
	w.op("IMULQ", field(place, "place_step"), into)
	w.op("ADDQ", field(place, "place_first"), into)
	w.ifSet(field(place, "place_listed"), func() { w.op("MOVQ", mem(0, into), into) })
	w.op("ADDQ", field(place, "place_offset"), into)
}

// eachSmallTile writes the loops over members, their regions and the regions' tiles.
func (w *writer) eachSmallTile(tiles []smallTile, hasLedger bool, body func(t smallTile)) {
	w.load("a", tileA, "b", tileB, "c", tileC)
	w.op("MOVQ", field(tileA, "place_rowStride"), aRow1)
	w.op("MOVQ", field(tileA, "place_colStride"), "AX")
	w.op("MOVQ", "AX", aCol)
	w.load("t", "CX")
	if w.isa == ymm {
		w.op("MOVQ", field("CX", "tiling_tail"), "AX")
		w.op("VMOVUPD", mem(0, "AX"), "Y0")
		w.op("VMOVUPD", "Y0", w.tailMask())
	}
	for i := range upcoming {
		w.op("MOVQ", field("CX", "tiling_pace", strconv.Itoa(8*i)), "AX")
		w.op("MOVQ", "AX", pace(i))
	}
	w.op("MOVQ", field(tileB, "place_rowStride"), bRow)
	w.op("MOVQ", field(tileC, "place_rowStride"), cRowStride)
	w.op("LEAQ", indexed(0, aRow1, aRow1, 2), aRow3)
	w.op("MOVQ", "$0", memberIndex)

	pointers := [][2]string{{"a", tileA}, {"b", tileB}, {"c", tileC}}
	bases := []string{baseA, baseB, baseC}
	if hasLedger {
		pointers = append(pointers, [2]string{"entry", ledgerEntry})
	}
	advance := func(loop string) {
		for _, p := range pointers {
			w.op("ADDQ", field(thisRegion, "region_"+loop, "loop_"+p[0]), p[1])
		}
	}
	nextMember, nextRegion, regionDone := w.newLabel(), w.newLabel(), w.newLabel()
	w.label(nextMember)
	w.load("t", thisRegion)
	w.op("XORQ", upcoming[0], upcoming[0])
	w.ifSet(field(thisRegion, "tiling_lead"), func() {
		w.op("MOVQ", memberIndex, "CX")
		w.op("ADDQ", field(thisRegion, "tiling_lead"), "CX")
		w.op("CMPQ", "CX", field(thisRegion, "tiling_last"))
		w.op("CMOVQGT", field(thisRegion, "tiling_last"), "CX")
		for i, pointer := range upcoming {
			w.load(pointers[i][0], "AX")
			w.locate("AX", "CX", pointer)
		}
	})
	for i, base := range bases {
		w.load(pointers[i][0], "AX")
		w.locate("AX", memberIndex, "BX")
		w.op("MOVQ", "BX", base)
	}
	w.op("MOVQ", field(thisRegion, "tiling_count"), "AX")
	w.op("MOVQ", "AX", regionsLeft)
	w.op("ADDQ", "$tiling_regions", thisRegion)

	w.label(nextRegion)
	for i, base := range bases {
		w.op("MOVQ", base, pointers[i][1])
	}
	if hasLedger {
		w.op("IMUL3Q", "$8", memberIndex, ledgerEntry)
		w.op("ADDQ", w.args["ledger"], ledgerEntry)
	}
	if w.isa == zmm {
		w.op("KMOVW", field(thisRegion, "region_lanes"), "K1")
	}
	advance("start")
	w.op("MOVQ", field(thisRegion, "region_middle", "loop_count"), "AX")
	w.op("MOVQ", "AX", middleLeft)
	w.op("MOVQ", field(thisRegion, "region_shape"), "AX")
	w.bisect(tiles, func(t smallTile) {
		w.repeat(middleLeft, func() {
			w.op("MOVQ", field(thisRegion, "region_inner", "loop_count"), "AX")
			w.op("MOVQ", "AX", tilesLeft)
			w.repeat(tilesLeft, func() {
				w.halves = t.halved
				body(t)
				w.halves = false
				advance("inner")
			})
			advance("middle")
		})
		w.op("JMP", regionDone)
	})
	w.label(regionDone)
	w.op("ADDQ", "$region__size", thisRegion)
	w.op("DECQ", regionsLeft)
	w.op("JNE", nextRegion)

	w.op("MOVQ", memberIndex, "AX")
	w.op("INCQ", "AX")
	w.op("MOVQ", "AX", memberIndex)
	w.load("t", "CX")
	w.op("CMPQ", "AX", field("CX", "tiling_members"))
	w.op("JLT", nextMember)
}

// bisect branches to the code for the tile whose id is in AX.
func (w *writer) bisect(tiles []smallTile, body func(t smallTile)) {
	if len(tiles) == 1 {
		body(tiles[0])
		return
	}
	half := len(tiles) / 2
	w.op("CMPQ", "AX", imm(tiles[half].id()))
	w.unless("JGE", func() { w.bisect(tiles[:half], body) })
	w.bisect(tiles[half:], body)
}

func (t smallTile) entries() int { return t.rows * t.shape.vectors }

// partial reports whether an entry, or a vector of B, is masked.
func (t smallTile) partial(entry int) bool { return t.masked && (entry+1)%t.shape.vectors == 0 }

// readLanes loads a vector. A partial one has zeros outside its mask, which in AVX-512 is K1.
func (w *writer) readLanes(partial bool, address, mask, into string) {
	switch {
	case !partial:
		w.op("VMOVUPD", address, into)
	case w.isa == zmm:
		w.exactly(w.mnemonic("VMOVUPD")+".Z", address, "K1", into)
	default:
		w.op("VMASKMOVPD", address, mask, into)
	}
}

func (w *writer) writeLanes(partial bool, value, mask, address string) {
	switch {
	case !partial:
		w.op("VMOVUPD", value, address)
	case w.isa == zmm:
		w.op("VMOVUPD", value, "K1", address)
	default:
		w.op("VMASKMOVPD", value, mask, address)
	}
}

// maskFor loads the mask of an entry into a register, if it needs one there.
func (t smallTile) maskFor(entry int, into string) string {
	if t.partial(entry) && t.isa == ymm {
		t.op("VMOVUPD", t.tailMask(), into)
	}
	return into
}

func (t smallTile) read(entry int, address, into string) {
	mask := t.maskFor(entry, into)
	t.readLanes(t.partial(entry), address, mask, into)
}

func (t smallTile) write(entry int, value, address, spare string) {
	mask := t.maskFor(entry, spare)
	t.writeLanes(t.partial(entry), value, mask, address)
}

// eachEntry calls body with the address of each vector of the tile of C. It overwrites termA.
func (t smallTile) eachEntry(body func(entry int, address string)) {
	base := tileC
	for row := range t.rows {
		if row > 0 && row%2 == 0 {
			t.op("LEAQ", indexed(0, base, cRowStride, 2), termA)
			base = termA
		}
		for v := range t.shape.vectors {
			body(row*t.shape.vectors+v, strided(v*t.bytes, base, cRowStride, row%2))
		}
	}
}

// multiplier adds an entry of A times a vector to a sum.
type multiplier func(b, sum string)

// multiplierAt broadcasts the entry into a, unless one instruction uses it, and can do that itself.
func (t smallTile) multiplierAt(address, a string) multiplier {
	if t.isa == zmm && t.shape.vectors == 1 {
		return func(b, sum string) { t.exactly(t.mnemonic("VFMADD231PD")+".BCST", address, b, sum) }
	}
	t.op("VBROADCASTSD", address, a)
	return func(b, sum string) { t.op("VFMADD231PD", b, a, sum) }
}

// termsPerRound is the unrolling of the loop along the sum.
const termsPerRound = 4

// eachTerm writes the loop along the sum. It loads a row of B into b, and gives body
// the addresses of a column of A. Each round makes some prefetches in every operand, or else has one term.
func (t smallTile) eachTerm(prefetches int, b []string, body func(column []string)) {
	steps := func(count int) {
		if count > 1 {
			t.prefetchUpcoming(prefetches)
		}
		for p := range count {
			for v := range t.shape.vectors {
				t.read(v, strided(v*t.bytes, termB, bRow, p%2), b[v])
			}
			t.visitColumn(p, count, body)
			if p%2 == 1 || count == 1 {
				t.op("LEAQ", indexed(0, termB, bRow, min(count, 2)), termB)
			}
		}
	}
	t.op("MOVQ", tileA, termA)
	t.op("MOVQ", tileB, termB)
	t.load("k", termsLeft)
	if prefetches == 0 {
		t.repeat(termsLeft, func() { steps(1) })
		return
	}
	t.unrolled(termsLeft, termsPerRound, steps)
}

// visitColumn gives body the column of A for step p of a round, and moves termA on.
func (t smallTile) visitColumn(p, steps int, body func(column []string)) {
	rowsAreContiguous, at := t.isa == zmm && !t.masked, 0
	if rowsAreContiguous {
		at = p * t.size
	}
	column := []string{
		mem(at, termA), indexed(at, termA, aRow1, 1), indexed(at, termA, aRow1, 2), indexed(at, termA, aRow3, 1), indexed(at, termA, aRow1, 4),
		indexed(at, lowerA, aRow1, 1), indexed(at, lowerA, aRow1, 2), indexed(at, lowerA, aRow3, 1),
	}
	if t.rows > 5 && at == 0 {
		t.op("LEAQ", column[4], lowerA)
	}
	body(column[:t.rows])
	if !rowsAreContiguous {
		t.op("ADDQ", aCol, termA)
	} else if p == steps-1 {
		t.op("ADDQ", imm(steps*t.size), termA)
	}
}

// prefetchUpcoming prefetches some lines in a row from each operand.
func (w *writer) prefetchUpcoming(lines int) {
	w.op("TESTQ", upcoming[0], upcoming[0])
	w.unless("JEQ", func() {
		for i, pointer := range upcoming {
			for line := range lines {
				w.op("PREFETCHT0", mem(64*line, pointer))
			}
			w.op("ADDQ", pace(i), pointer)
		}
	})
}

// linesPerRound is how many lines of a square operand a round of a tile's loop must prefetch to keep up.
func (t smallTile) linesPerRound() int {
	if t.isa == zmm && !t.halved {
		return 4
	}
	return 2
}

func (w *writer) clearAll(registers []string) {
	for _, r := range registers {
		w.op("VXORPD", r, r, r)
	}
}

// joinAll joins registers in a tree, and returns the first, which then holds the result.
func (w *writer) joinAll(op string, registers []string) string {
	if half := len(registers) / 2; half > 0 {
		w.op(op, w.joinAll(op, registers[half:]), w.joinAll(op, registers[:half]), registers[0])
	}
	return registers[0]
}

// smallChains writes the ordered product. It adds up all its results, to tell whether one may be a NaN.
func (w *writer) smallChains() {
	w.function(w.smallName("smallChains"), w.frameFor(1), append(smallParams, "beta T", "scalesC int"), "nans int")
	mostRows := []int{6, 6}
	if w.isa == zmm {
		mostRows = []int{8, 8, 8, 6}
	}
	all, b, a, total := w.vectors(6*len(mostRows)), w.vectors(len(mostRows)), w.vector(), w.zero()
	w.eachSmallTile(w.smallShapes(mostRows...), false, func(t smallTile) {
		sums := all[:t.entries()]
		w.either(w.args["readsC"], func() { w.clearAll(sums) }, func() {
			t.eachEntry(func(i int, address string) { t.read(i, address, sums[i]) })
			w.ifSet(w.args["scalesC"], func() {
				w.op("VBROADCASTSD", w.args["beta"], a)
				for _, sum := range sums {
					w.op("VMULPD", a, sum, sum)
				}
			})
		})
		t.eachTerm(t.linesPerRound(), b, func(column []string) {
			for row, address := range column {
				multiply := t.multiplierAt(address, a)
				for v := range t.shape.vectors {
					multiply(b[v], sums[row*t.shape.vectors+v])
				}
			}
		})
		t.eachEntry(func(i int, address string) { t.write(i, sums[i], address, a) })
		w.op("VADDPD", w.joinAll("VADDPD", sums), total, total)
	})
	const unordered = "$3"
	if w.isa == zmm {
		w.op("VCMPPD", unordered, total, total, "K1")
		w.op("KMOVW", "K1", "AX")
	} else {
		w.op("VCMPPD", unordered, total, total, total)
		w.op("VMOVMSKPD", total, "AX")
	}
	w.op("MOVQ", "AX", w.args["nans"])
	w.ret()
}
