package report

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const margin = 3 * vg.Millimeter

// These colors stay apart for readers who confuse red and green.
var (
	Blue   = color.RGBA{0x00, 0x72, 0xb2, 0xff}
	Orange = color.RGBA{0xd5, 0x5e, 0x00, 0xff}
	Gray   = color.RGBA{0x99, 0x99, 0x99, 0xff}
)

// NewPlot returns an empty plot in the reports' style.
func NewPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	for _, text := range []*draw.TextStyle{&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle} {
		text.Font.Variant, text.Font.Size = "Sans", 9
	}
	p.Title.TextStyle.Font.Size, p.Title.Padding, p.Legend.Top = 11, margin, true
	p.Legend.Padding, p.Legend.ThumbnailWidth = vg.Millimeter, 5*vg.Millimeter
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(evenTicks), plot.TickerFunc(evenTicks)
	return p
}

// evenTicks labels the default ticks in full. Their own labels are rounded, so that 1.05 reads as 1.1.
func evenTicks(low, high float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(low, high)
	for k, tick := range ticks {
		switch {
		case tick.IsMinor():
		case math.Abs(tick.Value) < (high-low)*1e-9:
			ticks[k].Label = "0"
		default:
			ticks[k].Label = strconv.FormatFloat(tick.Value, 'g', 12, 64)
		}
	}
	return ticks
}

func finite(points plotter.XYs) plotter.XYs {
	return slices.DeleteFunc(slices.Clone(points), func(p plotter.XY) bool { return math.IsNaN(p.X+p.Y) || math.IsInf(p.X+p.Y, 0) })
}

// Dots adds the finite points to a plot, and a name that is not empty to its legend.
func Dots(p *plot.Plot, name string, points plotter.XYs, ink color.Color) *plotter.Scatter {
	dots := &plotter.Scatter{XYs: finite(points), GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2, Shape: draw.CircleGlyph{}}}
	p.Add(dots)
	if name != "" {
		p.Legend.Add(name, dots)
	}
	return dots
}

// Line is [Dots] for a line through the points.
func Line(p *plot.Plot, name string, points plotter.XYs, ink color.Color) *plotter.Line {
	line := &plotter.Line{XYs: finite(points), LineStyle: draw.LineStyle{Color: ink, Width: 1}}
	p.Add(line)
	if name != "" {
		p.Legend.Add(name, line)
	}
	return line
}
