package suite

import (
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"slices"
)

// table prints results one by one, so its columns have fixed widths.
type table struct {
	out io.Writer
	err error // the first failed write
	// ratios has the medians of each variant and number of threads.
	ratios map[string][]float64
}

func startTable(out io.Writer, r report) *table {
	t := &table{out: out, ratios: map[string][]float64{}}
	t.println(fmt.Sprintf("idem: %s kernels; ranks: %d; timed runs: %d", r.Kernels, r.Ranks, r.Repeat))
	if r.Peer != nil {
		line := "peer: " + r.Peer.Path
		if r.Peer.Version != "" {
			line += fmt.Sprintf(" (%s, %s kernels)", r.Peer.Version, r.Peer.Core)
		}
		t.println(line)
	}
	if r.ScaLAPACK != "" {
		t.println("ScaLAPACK: " + r.ScaLAPACK)
	}
	if r.Warning != "" {
		t.println("warning: " + r.Warning)
	}

	columns := fmt.Sprintf("%10s %8s", "ms", "GFLOP/s")
	if r.Ranks > 1 {
		columns += fmt.Sprintf(" %5s %5s", "grid", "block")
	}
	heading := fmt.Sprintf("\n%-32s %8s %7s %s", "case", "n", "threads", columns)
	if r.Peer != nil {
		heading += fmt.Sprintf("   %-6s %s   %7s  range", "peer", columns, "ratio")
	}
	t.println(heading)
	return t
}

func (t *table) add(r result) {
	line := fmt.Sprintf("%-32s %8d %7d %s", r.Case, r.Size, r.Threads, r.Idem.columns())
	if r.Peer != nil {
		line += fmt.Sprintf("   %-6s %s   %7.2f  %.2f-%.2f", r.Peer.Routine, r.Peer.columns(), r.Ratio.Median, r.Ratio.Min, r.Ratio.Max)
		group := fmt.Sprintf("%s, threads: %d", path.Base(r.Case), r.Threads)
		t.ratios[group] = append(t.ratios[group], r.Ratio.Median)
	}
	t.println(line)
}

// summarize prints the geometric mean of each group of ratios, and the worst.
func (t *table) summarize() {
	for _, group := range slices.Sorted(maps.Keys(t.ratios)) {
		ratios, logs := t.ratios[group], 0.0
		for _, ratio := range ratios {
			logs += math.Log(ratio)
		}
		t.println(fmt.Sprintf("%s: mean %.2f, worst %.2f", group, math.Exp(logs/float64(len(ratios))), slices.Max(ratios)))
	}
}

func (t timing) columns() string {
	text := fmt.Sprintf("%10.3f %8.2f", 1e3*t.Seconds, t.GFLOPS)
	if t.Grid != "" {
		text += fmt.Sprintf(" %5s %5d", t.Grid, t.Block)
	}
	return text
}

func (t *table) println(line string) {
	if t.err == nil {
		_, t.err = fmt.Fprintln(t.out, line)
	}
}
