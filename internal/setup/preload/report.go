package preload

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// internal/cabi/tally writes these, and its tally.h describes them.
const (
	reportVariable = "IDEM_RUN_REPORT"
	objectsFile    = "objects"
	callsPrefix    = "calls."
	entrySize      = 64 // and that of the file's header
	nameOffset     = 12
)

// The kinds of call, as in tally.h.
const (
	served = iota
	wide
	onGrid
	kinds
)

// Report is what a program's processes did on this node.
type Report struct {
	calls [kinds]counts
	// unreached has a sentence for each BLAS that idem cannot reach.
	unreached []string
}

// counts are of calls, by symbol.
type counts map[string]uint64

// readReport leaves out what it cannot read, since the program has run and its exit code must pass through.
func readReport(directory, program string) *Report {
	r := new(Report)
	for kind := range r.calls {
		r.calls[kind] = counts{}
	}
	files, _ := os.ReadDir(directory)
	for _, file := range files {
		if strings.HasPrefix(file.Name(), callsPrefix) {
			table, _ := os.ReadFile(filepath.Join(directory, file.Name()))
			r.add(table)
		}
	}
	objects, _ := os.ReadFile(filepath.Join(directory, objectsFile))
	r.unreached = unreachedIn(append(strings.Split(string(objects), "\x00"), program))
	return r
}

func (r *Report) add(table []byte) {
	for at := entrySize; at+entrySize <= len(table); at += entrySize {
		entry := table[at : at+entrySize]
		count, kind := binary.NativeEndian.Uint64(entry), binary.NativeEndian.Uint32(entry[8:])
		name, _, _ := bytes.Cut(entry[nameOffset:], []byte{0})
		if count > 0 && kind < kinds {
			r.calls[kind][string(name)] += count
		}
	}
}

// Served describes the calls that idem served, or is empty if there were none.
func (r *Report) Served() string { return r.calls[served].String() }

// Warnings has a sentence for each way in which the program's bits may not be idem's.
func (r *Report) Warnings() []string {
	warnings := slices.Clone(r.unreached)
	if calls := r.calls[wide].String(); calls != "" {
		warnings = append(warnings, "the program's BLAS has 64-bit integers, and idem's have 32, so that BLAS served "+calls)
	}
	if calls := r.calls[onGrid].String(); calls != "" {
		warnings = append(warnings, "the program's own ScaLAPACK, whose bits depend on the grid and the block size, served "+calls)
	}
	return warnings
}

// String names the most frequent symbols. ScaLAPACK's come first, since the calls below them are many.
func (c counts) String() string {
	const named = 12
	level := func(symbol string) int {
		if strings.HasPrefix(symbol, "p") {
			return 1
		}
		return 0
	}
	symbols := slices.SortedFunc(maps.Keys(c), func(a, b string) int {
		return cmp.Or(cmp.Compare(level(b), level(a)), cmp.Compare(c[b], c[a]), cmp.Compare(a, b))
	})
	var total uint64
	var list []string
	for i, symbol := range symbols {
		total += c[symbol]
		if i < named {
			list = append(list, fmt.Sprintf("%s %d", symbol, c[symbol]))
		}
	}
	if len(symbols) > named {
		list = append(list, fmt.Sprintf("and %d more, which IDEM_COUNT_CALLS=1 lists", len(symbols)-named))
	}
	switch total {
	case 0:
		return ""
	case 1:
		return "1 call: " + symbols[0]
	}
	return fmt.Sprintf("%d calls: %s", total, strings.Join(list, ", "))
}
