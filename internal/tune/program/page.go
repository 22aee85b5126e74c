package program

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idem/idem/internal/report"
)

func (r *Report) page() *report.Page {
	p := report.NewPage("Tuning of " + strings.Join(r.config.Sources, ", "))
	for _, pass := range r.Passes {
		for _, warning := range pass.Warnings {
			if len(r.Passes) > 1 {
				warning += " (" + pass.Title() + ")"
			}
			p.Warning(warning)
		}
	}
	for _, pass := range r.Passes {
		r.addPass(p, pass)
	}
	p.Heading("How it was measured")
	rows := [][]string{
		{"objective", string(r.Objective)}, {"metric", r.Metric}, {"tolerance on error", r.config.formatError(r.MaxError)},
		{"search", fmt.Sprintf("%s, with seed %d", r.Search, r.Seed)}, {"energy", r.Energy},
		{"setup", r.Commands.Setup}, {"build", r.Commands.Build}, {"run", r.Commands.Run}, {"compare", r.Commands.Compare},
		{"input", r.Commands.Input}, {"neighbours", strings.Join(r.config.Neighbors, ", ")},
	}
	if r.MaxEnergyRatio > 0 {
		rows = slices.Insert(rows, 3, []string{"tolerance on energy", fmt.Sprintf("%g× the original's", r.MaxEnergyRatio)})
	}
	p.Table(nil, slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
	return p
}

// Title names a pass for people.
func (p *Pass) Title() string {
	if p.Size == "" {
		return "The " + p.Varied
	}
	return fmt.Sprintf("The %s at size %s", p.Varied, p.Size)
}

func (r *Report) addPass(p *report.Page, pass *Pass) {
	p.Heading(pass.Title())
	for _, sentence := range r.findings(pass) {
		p.Paragraph(sentence)
	}
	r.addFigures(p, pass.History)
	if pass.Winner != nil {
		p.Paragraph(fmt.Sprintf("The folder %s holds the winner's files, and %[1]s.patch its changes: %s.", pass.Name, pass.Winner.label()))
	}
	if pass.Alone > 0 {
		p.Subheading("Each group, block and variant alone")
		r.addCandidates(p, pass.History[:pass.Alone], 1)
	}
	if len(pass.History) > pass.Alone {
		p.Subheading("The search")
		r.addCandidates(p, pass.History[pass.Alone:], pass.Alone+1)
	}
	if pass.Neighbors != nil {
		p.Subheading("The winner on neighbouring inputs")
		var rows [][]string
		for _, n := range pass.Neighbors {
			rows = append(rows, []string{n.Input, r.config.formatError(n.Error), n.Worst})
		}
		p.Table([]string{"input", "error", "worst result"}, rows)
	}
	if pass.Variables != nil {
		addVariables(p, pass)
	}
}

// particulars are the parts of a reason that differ from one variable to the next: a partner, and a place.
var particulars = regexp.MustCompile(`^it shares its type with \S+, and | \([^()]*:\d+\)$`)

func addVariables(p *report.Page, pass *Pass) {
	p.Subheading(fmt.Sprintf("Free variables: %d of %d", pass.Free, len(pass.Variables)))
	var each, reasons [][]string
	fixedBy := map[string][]string{}
	for _, v := range pass.Variables {
		each = append(each, []string{v.Name, v.Place, v.Precision, v.Fixed})
		if reason := particulars.ReplaceAllString(v.Fixed, ""); reason != "" {
			fixedBy[reason] = append(fixedBy[reason], v.Name)
		}
	}
	byCount := func(a, b string) int { return cmp.Or(len(fixedBy[b])-len(fixedBy[a]), cmp.Compare(a, b)) }
	for _, reason := range slices.SortedFunc(maps.Keys(fixedBy), byCount) {
		reasons = append(reasons, []string{strconv.Itoa(len(fixedBy[reason])), reason, someOf(fixedBy[reason])})
	}
	if reasons != nil {
		p.Table([]string{"fixed", "because of it, or of a variable tied to it", "variables"}, reasons)
	}
	p.Folded("The precision of each variable", func() { p.Table([]string{"variable", "declared at", "precision", "why it was not free"}, each) })
}

func (r *Report) addCandidates(p *report.Page, candidates []Candidate, first int) {
	var rows [][]string
	for k, c := range candidates {
		row := []string{strconv.Itoa(first + k), c.label(), "", "", "", c.outcome(), c.Worst}
		if c.About != "" {
			row[1] += ": " + c.About
		}
		if c.Failure == "" {
			copy(row[2:], []string{fmt.Sprintf("%.2f×", c.SpeedUp), r.config.formatError(c.Error), formatEnergy(c.EnergyRatio, r.EnergyEstimated)})
		}
		rows = append(rows, row)
	}
	p.Table([]string{"run", "changes", "speed-up", "error", "energy", "outcome", "worst result"}, rows)
}
