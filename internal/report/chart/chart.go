// Package chart saves plots as files.
package chart

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	_ "gonum.org/v1/plot" // It registers the formats.
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/idem/idem/internal/base/safefile"
)

// Format returns the format that path's extension names.
func Format(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if !slices.Contains([]string{"svg", "png", "pdf"}, format) {
		return "", fmt.Errorf("want a .svg, .png or .pdf file, not %q", path)
	}
	return format, nil
}

// Save writes what paint draws on a canvas of the given size, in path's Format.
func Save(path string, width, height vg.Length, paint func(draw.Canvas)) error {
	format, err := Format(path)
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
