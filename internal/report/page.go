// Package report draws plots, and saves them as files or in an HTML page that refers to no other. All that it is given stays text.
package report

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/idem/idem/internal/base/safefile"
)

const style = `body{font:15px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:72em;margin:2em auto;padding:0 1em}
h2{margin-top:2em;border-bottom:1px solid #ccc}p{max-width:52em}img{max-width:100%;vertical-align:top}
.wide{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums;margin:.5em 0}
th,td{padding:.25em 1.2em .25em 0;text-align:left;vertical-align:top;border-bottom:1px solid #e4e4e4}
.warning{background:#fff4e5;border-left:4px solid #d55e00;padding:.5em 1em;margin:.5em 0;max-width:50em}th,.short{white-space:nowrap}td{overflow-wrap:break-word;max-width:48em}
summary{cursor:pointer;color:#0b5cad}`

// A Page grows from top to bottom.
type Page struct {
	text strings.Builder
	err  error
}

// NewPage starts a page.
func NewPage(title string) *Page {
	p := new(Page)
	p.text.WriteString(`<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">` + "\n<style>" + style + "</style>\n")
	p.element("title", title)
	p.element("h1", title)
	return p
}

func (p *Page) element(tag, text string) {
	fmt.Fprintf(&p.text, "<%s>%s</%[1]s>\n", tag, html.EscapeString(text))
}

func (p *Page) within(start, end string, fill func()) {
	p.text.WriteString(start)
	fill()
	p.text.WriteString(end)
}

// Heading starts a section.
func (p *Page) Heading(text string) { p.element("h2", text) }

// Subheading starts a part of one.
func (p *Page) Subheading(text string) { p.element("h3", text) }

// Paragraph adds text.
func (p *Page) Paragraph(text string) { p.element("p", text) }

// Warning adds text that stands out.
func (p *Page) Warning(text string) {
	p.within(`<div class="warning" role="alert">`, "</div>\n", func() { p.element("span", "Warning: "+text) })
}

// shortCell is the length up to which a cell, such as 1.5e-07, is not broken at a hyphen.
const shortCell = 16

// Table adds rows under a header, which may be nil.
func (p *Page) Table(header []string, rows [][]string) {
	row := func(tag string, cells []string) {
		p.within("<tr>", "</tr>", func() {
			for _, cell := range cells {
				if tag == "td" && len(cell) <= shortCell && strings.Contains(cell, "-") {
					p.within(`<td class="short">`, "</td>\n", func() { p.text.WriteString(html.EscapeString(cell)) })
				} else {
					p.element(tag, cell)
				}
			}
		})
	}
	p.within(`<div class="wide"><table>`, "</table></div>\n", func() {
		if header != nil {
			row("th", header)
		}
		for _, cells := range rows {
			row("td", cells)
		}
	})
}

// Folded hides what fill adds, until the reader clicks on the summary.
func (p *Page) Folded(summary string, fill func()) {
	p.within("<details>", "</details>\n", func() {
		p.element("summary", summary)
		fill()
	})
}

// Figure adds a plot of so many centimeters. Figures in a row stand side by side.
func (p *Page) Figure(figure *plot.Plot, width, height float64) {
	canvas := vgsvg.New(vg.Length(width)*vg.Centimeter, vg.Length(height)*vg.Centimeter)
	figure.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	p.err = errors.Join(p.err, err)
	fmt.Fprintf(&p.text, "<img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\">\n", html.EscapeString(figure.Title.Text), base64.StdEncoding.EncodeToString(svg.Bytes()))
}

// Save writes the page by rename.
func (p *Page) Save(path string) error {
	return safefile.Replace(path, func(out io.Writer) error {
		_, err := io.WriteString(out, p.text.String()+"</html>\n")
		return errors.Join(p.err, err)
	})
}
