package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/idem/idem/internal/data/record"
)

// reportRows returns a run's record as people read it.
func reportRows(run *record.Record) (rows []string) {
	for k, m := range slices.Concat(run.Inputs, run.Outputs) {
		unnamed := "ones"
		if k >= len(run.Inputs) {
			unnamed = "not written"
		}
		rows = append(rows, fmt.Sprintf("%s\t%s, %s", m.Role, m.Shape(), cmp.Or(m.Name, unnamed)))
	}
	s := run.Settings
	layout := count(s.Ranks, "rank", "ranks")
	if s.Block > 0 { // A batch has no blocks, and no grid.
		layout += fmt.Sprintf(" as %s, block %d", s.Grid, s.Block)
	}
	rows = append(rows,
		"arithmetic\t"+s.Arith,
		fmt.Sprintf("layout\t%s, %s a rank, %s", layout, count(s.Threads, "thread", "threads"), s.ISA))
	if run.GPUWork != nil {
		rows = append(rows, fmt.Sprintf("GPU\t%s, for %.3g multiply-adds", s.GPU, *run.GPUWork))
	}
	if s.Plan != "" {
		rows = append(rows, "plan\t"+s.Plan)
	}
	if a := run.Accuracy; a != nil {
		if a.Fallback != "" {
			rows = append(rows, fmt.Sprintf("precision\t%s, fell back to double: %s", s.Precision, a.Fallback))
		} else if s.Precision != "double" {
			rows = append(rows, "precision\t"+s.Precision)
		}
		steps := count(a.Steps, "step", "steps")
		if a.Converged {
			steps += ", converged"
		}
		rows = append(rows,
			"refinement\t"+steps,
			fmt.Sprintf("backward error\t%.2g", a.BackwardError),
			fmt.Sprintf("forward error\t%.2g (estimate)", a.ForwardError),
			fmt.Sprintf("pivot growth\t%.3g", a.PivotGrowth),
			fmt.Sprintf("condition\t%.2g (estimate)", a.Condition))
	}
	rows = append(rows, ozakiRows(run)...)
	if t := run.Tiers; t != (record.Tiers{}) {
		rows = append(rows, fmt.Sprintf("tiers\t%d certified, %d three-word, %d slices, %d expansion, %d superaccumulator",
			t.Certified, t.ThreeWord, t.Slices, t.Expansion, t.Superaccumulator))
	}
	t := run.Seconds
	return append(rows,
		fmt.Sprintf("time\t%.3f s: read %.3f, compute %.3f, write %.3f", t.Total, t.Read, t.Compute, t.Write),
		"digest\t"+run.Digest)
}
