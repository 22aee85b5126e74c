package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/linalg/solve"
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
	if run.Accuracy == nil || !run.Accuracy.Rounded { // No arithmetic has a part in the true solution.
		rows = append(rows, "arithmetic\t"+s.Arith)
	}
	rows = append(rows, fmt.Sprintf("layout\t%s, %s a rank, %s", layout, count(s.Threads, "thread", "threads"), s.ISA))
	if run.GPUWork != nil {
		rows = append(rows, fmt.Sprintf("GPU\t%s, for %.3g multiply-adds", s.GPU, *run.GPUWork))
	}
	if run.ResumedAt != nil {
		rows = append(rows, fmt.Sprintf("checkpoint\tresumed at column %d", *run.ResumedAt))
	}
	if s.Plan != "" {
		rows = append(rows, "plan\t"+s.Plan)
	}
	if run.Accuracy != nil {
		rows = append(rows, accuracyRows(run.Accuracy)...)
	}
	if run.Determinant != nil {
		rows = append(rows, determinantRow(run.Determinant))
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

func determinantRow(d *record.Determinant) string {
	sign := fmt.Sprint(float64(d.Sign))
	if d.SignImag != 0 {
		sign = fmt.Sprint(complex(float64(d.Sign), float64(d.SignImag)))
	}
	return fmt.Sprintf("log-determinant\t%v, sign %s", float64(d.Log), sign)
}

func accuracyRows(a *record.Accuracy) []string {
	factors, steps := a.Factors, count(a.Steps, "step", "steps")
	if a.Fallback != "" {
		factors += " (" + a.Fallback + ")"
	}
	if a.Converged {
		steps += ", converged"
	}
	forward := fmt.Sprintf("at most %.2g", roundedUp(float64(a.ForwardError)))
	if a.Certificate == solve.None.String() {
		forward = "unknown"
	}
	return []string{
		"solution\t" + knowledgeOf(a),
		"forward error\t" + forward,
		fmt.Sprintf("backward error\t%.2g", a.BackwardError),
		fmt.Sprintf("condition\t%.2g (estimate)", a.Condition),
		fmt.Sprintf("pivot growth\t%.3g", a.PivotGrowth),
		"factors\t" + cmp.Or(factors, "none"),
		"refinement\t" + steps,
	}
}

// knowledgeOf says in plain words what is known of a solution.
func knowledgeOf(a *record.Accuracy) string {
	claim := "within the forward error of the true one"
	if a.Rounded {
		claim = "the true one, rounded once"
	}
	if a.AssumedTies > 0 {
		claim += fmt.Sprintf(", with %s within 2^-1200 of a tie taken for one", count(a.AssumedTies, "component", "components"))
	}
	switch a.Certificate {
	case solve.Proof.String():
		return claim + "; proved"
	case solve.Probes.String():
		return claim + "; certified by probes, but for a chance of 2^-120"
	}
	return "not to be trusted: it has no certificate"
}

// roundedUp returns a number that is still a bound when it is printed with two digits.
func roundedUp(bound float64) float64 {
	printed, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", bound), 64)
	if printed >= bound {
		return bound
	}
	return bound * 1.05
}
