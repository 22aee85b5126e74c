package node

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/idem/idem/internal/report"
	"github.com/idem/idem/internal/setup/profile"
	"github.com/idem/idem/internal/tune/node/training"
)

func (t *tuner) reportSelector(p *report.Page) {
	reportForest(p, "The Ozaki selector", t.forests[selectorPart])
}

func reportForest(p *report.Page, heading string, e trained) {
	if e.forest == nil {
		return
	}
	p.Heading(heading)
	p.Paragraph(fmt.Sprintf("A random forest picks the variant for --method ozaki. It learned from the times of %d products. "+
		"Below, each is judged by a forest that has not seen it.", e.Matrices))
	row := func(name string, s training.Score) []string {
		return []string{name, fmt.Sprintf("%.1f%%", 100*s.Fastest), fmt.Sprintf("%.1f%%", 100*s.Within5), fmt.Sprintf("%.1f%%", 100*s.MeanLoss)}
	}
	p.Table([]string{"Choice", "Fastest", "Within 5% of it", "Mean time lost"}, [][]string{row("the forest", e.Forest), row("always "+e.Single.String(), e.BestSingle)})
	if e.ForestLoses() {
		p.Paragraph(fmt.Sprintf("The forest loses more time, so the profile always takes %v.", e.Single))
	}
	if dropped := e.forest.Dropped(); dropped != nil {
		p.Paragraph("These features have no effect, and are dropped: " + strings.Join(dropped, ", ") + ".")
	}
	p.Subheading("SHAP values")
	p.Paragraph("There is a plot for each variant that the forest picks. A dot is a product, and lies to the right where that feature speaks for the variant. " +
		"Its color is the feature's value, from blue for the lowest to orange for the highest.")
	for _, b := range training.Beeswarms(e.forest) {
		if len(b.Features) > 0 {
			p.Figure(beeswarm(b), 14, 3+float64(len(b.Features)))
		}
	}
}

func beeswarm(b training.Beeswarm) *plot.Plot {
	figure := report.NewPlot(b.Variant.String(), "SHAP value: change in the variant's score", "")
	report.Line(figure, "", plotter.XYs{{Y: -0.5}, {Y: float64(len(b.Features)) - 0.5}}, report.Gray)
	var span float64
	for _, swarm := range b.Features {
		span = max(span, slices.Max(swarm.SHAP)-slices.Min(swarm.SHAP))
	}
	var names []string
	for _, swarm := range slices.Backward(b.Features) {
		ranked := slices.Sorted(slices.Values(swarm.Values))
		dots := report.Dots(figure, "", piled(swarm.SHAP, span, float64(len(names))), report.Gray)
		dots.GlyphStyleFunc = func(i int) draw.GlyphStyle {
			below, _ := slices.BinarySearch(ranked, swarm.Values[i])
			highest, _ := slices.BinarySearch(ranked, ranked[len(ranked)-1])
			return draw.GlyphStyle{Color: blend(report.Blue, report.Orange, float64(below)/float64(max(highest, 1))), Radius: 1.5, Shape: draw.CircleGlyph{}}
		}
		names = append(names, swarm.Name)
	}
	figure.NominalY(names...)
	return figure
}

// piled stacks near values above and below y in turn, within their row.
func piled(values []float64, span, y float64) plotter.XYs {
	const bins, halfRow, fewestLevels = 80, 0.4, 5
	points, counts, tallest := make(plotter.XYs, len(values)), map[float64]int{}, fewestLevels
	for i, value := range values {
		bin := math.Round(value / (span + 1e-300) * bins)
		counts[bin]++
		level := counts[bin] / 2
		points[i], tallest = plotter.XY{X: value, Y: float64(level * (1 - 2*(counts[bin]%2)))}, max(tallest, level)
	}
	for i := range points {
		points[i].Y = y + halfRow*points[i].Y/float64(tallest)
	}
	return points
}

func blend(from, to color.RGBA, share float64) color.Color {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a))) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

func (t *tuner) reportCalibration(p *report.Page) {
	c := t.profile.Calibration
	if c == nil {
		return
	}
	p.Heading("Calibration")
	p.Paragraph("idem predict scales its models by these factors: this node's measured times over those of a nominal core.")
	row := func(name string, r profile.Rates) []string {
		return []string{name, fmt.Sprintf("%.3g", r.Product), fmt.Sprintf("%.3g", r.Panel)}
	}
	p.Table([]string{"Arithmetic", "Products", "LU's panels"}, [][]string{row("exact", c.Exact), row("ordered", c.Ordered), row("float32", c.Mixed)})
}
