package node

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/idem/idem/internal/report"
	"github.com/idem/idem/internal/tune/model"
	"github.com/idem/idem/internal/tune/search"
)

func (t *tuner) report(path, missed string) *report.Page {
	origin := t.profile.Origin
	p := report.NewPage("idem tuning of " + origin.Node)
	facts := [][]string{
		{"Hardware", fmt.Sprintf("%v; caches %s", t.profile.Hardware, t.profile.Hardware.Caches)},
		{"Tuned", fmt.Sprintf("%s, by idem %s, on %d CPUs, in %.0f s of a budget of %v", origin.Date.Format(time.DateTime+" MST"), origin.Program, t.CPUs, t.bench.Log.Spent(), t.Budget)},
		{"Objective", origin.Objective},
		{"Energy", t.bench.EnergySource},
		{"Profile", path},
	}
	if t.MaxEnergyRatio > 0 {
		facts = append(facts, []string{"Tolerance", fmt.Sprintf("%g of the default's %s", t.MaxEnergyRatio, t.energyName())})
	}
	if missed != "" {
		facts = append(facts, []string{"Missed", missed})
	}
	for _, warning := range t.warnings {
		facts = append(facts, []string{"Warning", warning})
	}
	p.Table(nil, facts)
	for _, s := range t.wantedStages() {
		if s.report != nil {
			s.report(t, p)
		}
	}
	return p
}

func (t *tuner) reportSearches(p *report.Page) {
	if len(t.knobs) == 0 {
		return
	}
	t.reportSpeedUps(p)
	t.reportChoices(p)
	t.reportPredictions(p)
	t.reportHistory(p)
}

func inverse(r search.Ratio) search.Ratio {
	return search.Ratio{Median: 1 / r.Median, Low: 1 / r.High, High: 1 / r.Low}
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.4g ms", 1e3*seconds) }

func (t *tuner) reportSpeedUps(p *report.Page) {
	p.Heading("Speed-ups")
	figure := report.NewPlot("The profile against the defaults", "speed-up, with its 95% bounds", "")
	var rows [][]string
	var names []string
	metered := false
	for _, k := range slices.Backward(t.knobs) {
		d := k.retimed
		if d == nil || slices.Contains(names, k.workload.name) {
			continue
		}
		speedUp, y, ink := inverse(d.Time), float64(len(names)), report.Gray
		if d.Time.Better() {
			ink = report.Blue
		} else if d.Time.Worse() {
			ink = report.Orange
		}
		report.Line(figure, "", plotter.XYs{{X: speedUp.Low, Y: y}, {X: speedUp.High, Y: y}}, ink)
		report.Dots(figure, "", plotter.XYs{{X: speedUp.Median, Y: y}}, ink).Radius = 3
		row := []string{k.workload.name, milliseconds(d.Seconds[0]), milliseconds(d.Seconds[1]), formatRatio(speedUp), strconv.Itoa(d.Rounds)}
		if d.Joules[0] > 0 {
			row, metered = append(row, fmt.Sprintf("%.3g J", d.Joules[0]), formatRatio(d.Energy)), true
		}
		names, rows = append(names, k.workload.name), slices.Insert(rows, 0, row)
	}
	if rows == nil {
		p.Paragraph("No candidate has clearly beaten the built-in choices, so the profile keeps them all.")
		return
	}
	p.Paragraph("After the searches, each workload that the profile bears on was timed afresh, in turn with the defaults. Gray marks a difference within the noise.")
	report.Line(figure, "", plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(names)) - 0.5}}, report.Gray)
	figure.NominalY(names...)
	p.Figure(figure, 20, 3+0.5*float64(len(names)))
	header := []string{"Workload", "Default", "Tuned", "Speed-up (95% bounds)", "Rounds"}
	if metered {
		header = append(header, "Default's "+t.energyName(), "Tuned over default, "+t.energyName())
	}
	p.Table(header, rows)
}

func (t *tuner) reportChoices(p *report.Page) {
	p.Heading("Choices, and why")
	p.Paragraph("A candidate's time counts only if its result has the default's bits. The best one meets the default in a duel, " +
		"and replaces it only if the 95% bounds of the ratio lie below 1, and the median below 0.99.")
	var rows [][]string
	for _, k := range t.knobs {
		rows = append(rows, []string{k.setting, k.workload.name, k.space.Label(k.baseline),
			fmt.Sprintf("%d of %d", len(k.outcome.Screened), len(k.space.Points())-1), t.reason(k)})
	}
	p.Table([]string{"Setting", "Workload", "Default", "Tried", "Choice"}, rows)
	rows = nil
	if len(t.profile.Tuning.Settings()) > 0 {
		for _, s := range t.profile.Tuning.Settings() {
			rows = append(rows, []string{s.Name, s.Value})
		}
		p.Subheading("In the profile")
		p.Table(nil, rows)
	}
}

// costName names what the searches minimize, and its unit.
func (t *tuner) costName() (name, unit string) {
	if t.bench.Objective == search.Energy {
		return t.energyName(), "J"
	}
	return "time", "s"
}

func (t *tuner) reportPredictions(p *report.Page) {
	var predicted, measured []float64
	var points plotter.XYs
	for _, k := range t.knobs {
		for _, c := range k.outcome.Screened {
			if c.Failure == "" {
				predicted, measured, points = append(predicted, c.Predicted), append(measured, c.Cost), append(points, plotter.XY{X: c.Cost, Y: c.Predicted})
			}
		}
	}
	if points == nil {
		return
	}
	name, unit := t.costName()
	p.Heading("Predicted against measured")
	p.Paragraph(fmt.Sprintf("The hybrid model chooses the candidates to try. It predicted each one's %s before that was measured, from the default's and those of "+
		"the earlier candidates, with a mean error of %.1f%% over %d candidates.", name, model.MAPE(predicted, measured), len(points)))
	figure := report.NewPlot("All candidates", fmt.Sprintf("%s as measured, %s", name, unit), "predicted, "+unit)
	all := slices.Concat(predicted, measured)
	low, high := slices.Min(all)/1.5, slices.Max(all)*1.5
	report.Line(figure, "", plotter.XYs{{X: low, Y: low}, {X: high, Y: high}}, report.Gray)
	report.Dots(figure, "", points, report.Blue).Radius = 1.5
	for _, axis := range []*plot.Axis{&figure.X, &figure.Y} {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}
	p.Figure(figure, 13, 12)
}

func (t *tuner) reportHistory(p *report.Page) {
	name, unit := t.costName()
	searched := slices.DeleteFunc(slices.Clone(t.knobs), func(k *knob) bool { return len(k.outcome.Screened) == 0 })
	if len(searched) == 0 {
		return
	}
	p.Heading("Search history")
	p.Paragraph("Dots are the candidates in the order of their trial, each over the default in the same heat. The orange line is the best so far. " +
		"A heat is short, so these figures are noisier than a duel's.")
	for _, k := range searched {
		figure := report.NewPlot(k.setting+"\n"+k.workload.name, "candidate", name+" ÷ default")
		var tried, best plotter.XYs
		least := 1.0
		for i, c := range k.outcome.Screened {
			if c.Failure == "" {
				least = math.Min(least, c.Ratio)
				tried, best = append(tried, plotter.XY{X: float64(i + 1), Y: c.Ratio}), append(best, plotter.XY{X: float64(i + 1), Y: least})
			}
		}
		report.Line(figure, "", plotter.XYs{{X: 0, Y: 1}, {X: float64(len(k.outcome.Screened) + 1), Y: 1}}, report.Gray)
		report.Line(figure, "", best, report.Orange).StepStyle = plotter.PostStep
		report.Dots(figure, "", tried, report.Blue)
		figure.X.Tick.Marker = counting(len(k.outcome.Screened))
		p.Figure(figure, 7, 5.8)
	}
	p.Folded("Every candidate", func() {
		for _, k := range searched {
			var rows [][]string
			for _, c := range k.outcome.Screened {
				rows = append(rows, []string{k.space.Label(c.Point), fmt.Sprintf("%.4g", c.Predicted), fmt.Sprintf("%.4g", c.Cost), fmt.Sprintf("%.3f", c.Ratio), c.Failure})
			}
			p.Subheading(k.name())
			p.Table([]string{"Candidate", "Predicted, " + unit, "Found " + name + ", " + unit, "Over the default", "Failure"}, rows)
		}
	})
}

// counting marks a few whole numbers from 1 to n.
func counting(n int) (ticks plot.ConstantTicks) {
	for i := 1; i <= n; i += 1 + n/6 {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: strconv.Itoa(i)})
	}
	return ticks
}
