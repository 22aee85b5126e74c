package program

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/idem/idem/internal/report"
)

const figureWidth, figureHeight = 13, 8.5

func (r *Report) page() *report.Page {
	p := report.NewPage("Tuning of " + strings.Join(r.config.Sources, ", "))
	rows := [][]string{
		{"objective", string(r.Objective)}, {"metric", r.Metric}, {"tolerance on error", r.config.formatError(r.MaxError)},
		{"search", fmt.Sprintf("%s, with seed %d", r.Search, r.Seed)}, {"energy", r.Energy},
	}
	if r.MaxEnergyRatio > 0 {
		rows = append(rows, []string{"tolerance on energy", fmt.Sprintf("%g× the original's", r.MaxEnergyRatio)})
	}
	p.Table(nil, rows)
	for _, pass := range r.Passes {
		r.addPass(p, pass)
	}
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
	p.Paragraph(strings.Join(r.Summary(pass), " "))
	r.addFigures(p, pass.History)
	if pass.Winner != nil {
		p.Paragraph(fmt.Sprintf("The folder %s holds the winner's files, and %[1]s.patch its changes: %s.", pass.Name, strings.Join(pass.Winner.Changes, ", ")))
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
			rows = append(rows, []string{n.Input, r.config.formatError(n.Error), Candidate{Feasible: n.Kept, Failure: n.Failure}.outcome()})
			if n.Failure != "" {
				rows[len(rows)-1][1] = ""
			}
		}
		p.Table([]string{"input", "error", "outcome"}, rows)
	}
	if pass.Variables != nil {
		var rows [][]string
		for _, v := range pass.Variables {
			rows = append(rows, []string{v.Name, v.Place, v.Precision, v.Fixed})
		}
		p.Folded("The precision of each variable", func() { p.Table([]string{"variable", "declared at", "precision", "why it was not free"}, rows) })
	}
}

func (r *Report) addCandidates(p *report.Page, candidates []Candidate, first int) {
	var rows [][]string
	for k, c := range candidates {
		row := []string{strconv.Itoa(first + k), c.label(), "", "", "", c.outcome()}
		if c.About != "" {
			row[1] += ": " + c.About
		}
		if c.Failure == "" {
			copy(row[2:], []string{fmt.Sprintf("%.2f×", c.SpeedUp), r.config.formatError(c.Error), formatEnergy(c.EnergyRatio, r.EnergyEstimated)})
		}
		rows = append(rows, row)
	}
	p.Table([]string{"run", "changes", "speed-up", "error", "energy", "outcome"}, rows)
}

func (r *Report) addFigures(p *report.Page, history []Candidate) {
	byRun, byError := map[bool]plotter.XYs{}, map[bool]plotter.XYs{}
	best := plotter.XYs{{X: 0, Y: 1}}
	for k, c := range history {
		x, bestSoFar := float64(k+1), best[len(best)-1].Y
		if best = append(best, plotter.XY{X: x, Y: bestSoFar}); c.Failure != "" {
			continue
		}
		if c.Feasible && c.SpeedUp > bestSoFar {
			best = append(best, plotter.XY{X: x, Y: c.SpeedUp})
		}
		byRun[c.Feasible] = append(byRun[c.Feasible], plotter.XY{X: x, Y: c.SpeedUp})
		byError[c.Feasible] = append(byError[c.Feasible], plotter.XY{X: min(max(math.Log10(c.Error), -17), 3), Y: c.SpeedUp})
	}
	if len(byRun) == 0 {
		return
	}
	progress := report.NewPlot("The search's history", "run", "speed-up")
	report.Line(progress, "best so far", best, report.Gray)
	tradeOff := report.NewPlot("Speed against error", "log10 of the error, within -17 and 3", "speed-up")
	report.Dots(progress, "feasible", byRun[true], report.Blue)
	report.Dots(progress, "misses a tolerance", byRun[false], report.Orange)
	report.Dots(tradeOff, "", byError[true], report.Blue)
	report.Dots(tradeOff, "", byError[false], report.Orange)
	progress.Y.Max += (progress.Y.Max - progress.Y.Min) / 3 // room for the legend
	p.Figure(progress, figureWidth, figureHeight)
	p.Figure(tradeOff, figureWidth, figureHeight)
}
