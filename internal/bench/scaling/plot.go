package scaling

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"github.com/idem/idem/internal/report"
)

// savePlot draws each series' efficiency against its ranks, in the format that path's extension names.
func savePlot(path string, study []series) error {
	p, err := newPlot(study)
	if err != nil {
		return err
	}
	return report.SavePlot(path, 16*vg.Centimeter, 10*vg.Centimeter, p.Draw)
}

func newPlot(study []series) (*plot.Plot, error) {
	baseline := study[0].runs[0]
	title := fmt.Sprintf("idem solve in %s arithmetic, from %.3g GFLOPS a rank", baseline.arith, baseline.gflops()/float64(baseline.ranks))
	p := report.NewPlot(title, "ranks", "parallel efficiency")
	p.X.Scale = plot.LogScale{}
	p.Y.Min, p.Y.Max = 0, 1.05
	p.Add(plotter.NewGrid())
	var ticks plot.ConstantTicks
	for k, s := range study {
		var points plotter.XYs
		for _, r := range s.runs {
			points = append(points, plotter.XY{X: float64(r.ranks), Y: s.efficiency(r)})
			if tick := (plot.Tick{Value: float64(r.ranks), Label: strconv.Itoa(r.ranks)}); !slices.Contains(ticks, tick) {
				ticks = append(ticks, tick)
			}
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		line.Color, marks.Color, marks.Shape = plotutil.DarkColors[2*k], plotutil.DarkColors[2*k], plotutil.Shape(k)
		p.Add(line, marks)
		p.Legend.Add(legend(s), line, marks)
	}
	p.X.Tick.Marker = ticks
	p.Legend.Top, p.Legend.Left = false, true
	return p, nil
}

func legend(s series) string {
	first, last := s.runs[0].order, s.runs[len(s.runs)-1].order
	if first == last {
		return fmt.Sprintf("%s, order %d", s.name, first)
	}
	return fmt.Sprintf("%s, order %d to %d", s.name, first, last)
}
