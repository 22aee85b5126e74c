package program

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/idem/idem/internal/report"
)

const figureWidth, figureHeight = 14, 8.5

// An errorAxis spans whole decades. Errors beyond it, such as none at all, stand at its ends.
type errorAxis struct{ low, high float64 }

const lowestDecade, highestDecade = -17, 2

func newErrorAxis(history []Candidate, tolerance float64) errorAxis {
	a := errorAxis{highestDecade, lowestDecade}
	for _, c := range append([]Candidate{{Error: tolerance}}, history...) {
		if c.Error > 0 {
			decade := min(max(math.Log10(c.Error), lowestDecade), highestDecade)
			a.low, a.high = min(a.low, math.Floor(decade)), max(a.high, math.Ceil(decade))
		}
	}
	a.low = min(a.low, a.high)
	// The ends are whole steps apart, so that both have labels.
	a.low, a.high = a.low-1, a.high+1
	a.low = a.high - a.step()*math.Ceil((a.high-a.low)/a.step())
	return a
}

func (a errorAxis) step() float64 { return math.Ceil((a.high - a.low) / 8) }

func (a errorAxis) place(distance float64) float64 {
	return min(max(math.Log10(distance), a.low), a.high)
}

// Ticks implements [plot.Ticker].
func (a errorAxis) Ticks(_, _ float64) (ticks []plot.Tick) {
	for decade := a.high; decade >= a.low; decade -= a.step() {
		label := fmt.Sprintf("1e%.0f", decade)
		switch decade {
		case a.low:
			label = "≤" + label
		case a.high:
			label = "≥" + label
		}
		ticks = append(ticks, plot.Tick{Value: decade, Label: label})
	}
	return ticks
}

func runTicks(_, last float64) (ticks []plot.Tick) {
	for run := 0; run <= int(last); run += int(math.Ceil(last / 10)) {
		ticks = append(ticks, plot.Tick{Value: float64(run), Label: strconv.Itoa(run)})
	}
	return ticks
}

func (r *Report) addFigures(p *report.Page, history []Candidate) {
	axis := newErrorAxis(history, r.MaxError)
	byRun, byError := map[bool]plotter.XYs{}, map[bool]plotter.XYs{}
	best := plotter.XYs{{X: 0, Y: 1}}
	for k, c := range history {
		x, bestSoFar := float64(k+1), best[len(best)-1].Y
		best = append(best, plotter.XY{X: x, Y: bestSoFar})
		if c.Failure != "" {
			continue
		}
		if c.Feasible && c.SpeedUp > bestSoFar {
			best = append(best, plotter.XY{X: x, Y: c.SpeedUp})
		}
		byRun[c.Feasible] = append(byRun[c.Feasible], plotter.XY{X: x, Y: c.SpeedUp})
		byError[c.Feasible] = append(byError[c.Feasible], plotter.XY{X: axis.place(c.Error), Y: c.SpeedUp})
	}
	if len(byRun) == 0 {
		return
	}
	progress := report.NewPlot("The search's history", "run", "speed-up")
	report.Line(progress, "best so far", best, report.Gray)
	report.Dots(progress, "feasible", byRun[true], report.Blue)
	report.Dots(progress, "not feasible", byRun[false], report.Orange)
	progress.X.Tick.Marker = plot.TickerFunc(runTicks)
	bottom, top := progress.Y.Min, progress.Y.Max
	room := max(top-bottom, 0.02) / 3 // for the legend
	progress.Y.Min, progress.Y.Max = bottom-room/5, top+room

	tradeOff := report.NewPlot("Speed against error", "error ("+r.Metric+")", "speed-up")
	limit := axis.place(r.MaxError)
	tolerance := plotter.XYs{{X: limit, Y: progress.Y.Min}, {X: limit, Y: top + room/2}}
	report.Line(tradeOff, fmt.Sprintf("tolerance, %.3g", r.MaxError), tolerance, report.Gray).Dashes = []vg.Length{4, 2}
	report.Dots(tradeOff, "", byError[true], report.Blue)
	report.Dots(tradeOff, "", byError[false], report.Orange)
	tradeOff.X.Min, tradeOff.X.Max, tradeOff.X.Tick.Marker, tradeOff.Y.Max = axis.low, axis.high, axis, progress.Y.Max
	p.Figure(progress, figureWidth, figureHeight)
	p.Figure(tradeOff, figureWidth, figureHeight)
}
