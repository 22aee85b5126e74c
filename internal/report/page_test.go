package report

import (
	"encoding/base64"
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"
)

func TestTextStaysText(t *testing.T) {
	const text = `"><b>R&D`
	p, figure := NewPage(text), NewPlot(text, text, text)
	Dots(figure, text, plotter.XYs{{X: 1, Y: 2}, {X: 2, Y: math.NaN()}}, Blue)
	Line(figure, "", nil, Gray)
	p.Folded(text, func() { p.Table([]string{text}, [][]string{{text}}) })
	p.Figure(figure, 10, 5)
	path := filepath.Join(t.TempDir(), "page.html")
	if err := p.Save(path); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	if strings.Contains(string(saved), "<b>") || strings.Count(string(saved), "&#34;&gt;&lt;b&gt;R&amp;D") != 6 {
		t.Errorf("the page holds %.2000s", saved)
	}
	svg, _ := base64.StdEncoding.DecodeString(regexp.MustCompile(`base64,([^"]+)`).FindStringSubmatch(string(saved))[1])
	if err := xml.Unmarshal(svg, new(struct{})); err != nil || strings.Contains(string(svg), "NaN") {
		t.Errorf("%v in %s", err, svg)
	}
}

func TestTicksSayWhereTheyAre(t *testing.T) {
	for _, span := range [][2]float64{{0.943, 1.06}, {-0.3, 0.3}, {0.9991, 1.0004}, {0, 12500}} {
		for _, tick := range NewPlot("", "", "").Y.Tick.Marker.Ticks(span[0], span[1]) {
			value, _ := strconv.ParseFloat(tick.Label, 64)
			if !tick.IsMinor() && (math.Abs(value-tick.Value) > 1e-9 || len(tick.Label) > 7) {
				t.Errorf("the tick at %v reads %q", tick.Value, tick.Label)
			}
		}
	}
}
