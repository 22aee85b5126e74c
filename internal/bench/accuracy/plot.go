package accuracy

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/report"
)

// Ratios beyond these are drawn at them, since the scale is logarithmic.
const lowestRatio, highestRatio = 1e-6, 1e3

var typeMarks = [...]draw.GlyphDrawer{draw.RingGlyph{}, draw.CircleGlyph{}, draw.SquareGlyph{}, draw.BoxGlyph{}}

func subjectLine(subject int) draw.LineStyle {
	return draw.LineStyle{Color: plotutil.DarkColors[[]int{2, 0, 1}[subject%3]], Width: 0.8}
}

// SavePlot draws the worst ratio against the size, in a panel for each routine.
func (r *Report) SavePlot(path string) error {
	var functions []string
	for _, routine := range r.Routines {
		if !slices.Contains(functions, routine.Function) {
			functions = append(functions, routine.Function)
		}
	}
	const legendWidth, panelWidth, panelHeight = 3.5 * vg.Centimeter, 8 * vg.Centimeter, 6 * vg.Centimeter
	cols := min(3, len(functions))
	tiles := draw.Tiles{Cols: cols, Rows: (len(functions) + cols - 1) / cols, PadX: 8, PadY: 8, PadTop: 4, PadLeft: 4, PadBottom: 4}
	return report.SavePlot(path, vg.Length(cols)*panelWidth+legendWidth, vg.Length(tiles.Rows)*panelHeight, func(canvas draw.Canvas) {
		for k, function := range functions {
			r.panel(function).Draw(tiles.At(draw.Crop(canvas, 0, -legendWidth, 0, 0), k%cols, k/cols))
		}
		r.legend().Draw(draw.Crop(canvas, 0, -4, 0, -20))
	})
}

func (r *Report) panel(function string) *plot.Plot {
	p := report.NewPlot(strings.ToUpper(function)+", "+TestOf(function)+" error", "size", "÷ bound")
	p.X.Scale, p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogScale{}, plot.LogTicks{Prec: -1}
	p.Y.Min, p.Y.Max = 0.01, 2
	for k, routine := range r.Routines {
		for subject, series := range r.Series[k] {
			var points plotter.XYs
			for _, o := range series {
				ratio := math.Min(math.Max(o.Ratio, lowestRatio), highestRatio)
				points, p.Y.Min = append(points, plotter.XY{X: float64(o.Size), Y: ratio}), min(p.Y.Min, ratio)
			}
			if line := subjectLine(subject); routine.Function == function {
				p.Add(&plotter.Line{XYs: points, LineStyle: line},
					&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: line.Color, Radius: 2.2, Shape: typeMarks[routine.Type]}})
			}
		}
	}
	var ticks plot.ConstantTicks
	for _, o := range r.Series[0][0] {
		ticks = append(ticks, plot.Tick{Value: float64(o.Size), Label: strconv.Itoa(o.Size)})
	}
	p.X.Tick.Marker = ticks
	p.Add(&plotter.Line{XYs: plotter.XYs{{X: p.X.Min / 1.1, Y: 1}, {X: p.X.Max * 1.1, Y: 1}}, LineStyle: boundLine()})
	return p
}

func boundLine() draw.LineStyle {
	style := plotter.DefaultLineStyle
	style.Dashes = plotutil.Dashes(1)
	return style
}

func (r *Report) legend() *plot.Legend {
	legend := report.NewPlot("", "", "").Legend
	legend.Add("bound", &plotter.Line{LineStyle: boundLine()})
	for subject, name := range r.Subjects {
		legend.Add(name, &plotter.Line{LineStyle: subjectLine(subject)})
	}
	for t, mark := range typeMarks {
		if slices.ContainsFunc(r.Routines, func(routine signatures.Routine) bool { return routine.Type == signatures.Type(t) }) {
			legend.Add(signatures.Type(t).String(), &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: boundLine().Color, Radius: 2.2, Shape: mark}})
		}
	}
	return &legend
}

// TestOf names the error that a routine's test bounds.
func TestOf(function string) string {
	if function == "Trsm" {
		return "backward"
	}
	return "forward"
}
