package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/idem/idem/internal/base/safefile"
)

// PlotFormat returns the format that path's extension names.
func PlotFormat(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if !slices.Contains([]string{"svg", "png", "pdf"}, format) {
		return "", fmt.Errorf("want a .svg, .png or .pdf file, not %q", path)
	}
	return format, nil
}

// SavePlot writes what paint draws on a canvas of the given size, in path's format.
func SavePlot(path string, width, height vg.Length, paint func(draw.Canvas)) error {
	format, err := PlotFormat(path)
	if err != nil {
		return err
	}
	canvas, err := draw.NewFormattedCanvas(width, height, format)
	if err != nil {
		return err
	}
	paint(draw.New(canvas))
	return safefile.Replace(path, func(out io.Writer) error {
		_, err := canvas.WriteTo(out)
		return err
	})
}
