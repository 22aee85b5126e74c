package fortran

import (
	"bytes"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A file is a source file and what scanning it found.
type file struct {
	rewrite.File
	tuned, included bool
	newline         string
	lineStarts      []int
	// columns is the last column of a statement in fixed form, and 0 in free form.
	columns    int
	directives []rewrite.Directive
	// bare holds the lines that continue a directive without "!oat$", as in
	// ppOpen-AT's paper. A compiler needs them made comments.
	bare []rewrite.Span
	// margins holds the offsets of the text past the last column, such as sequence numbers.
	margins []int
}

func hasExtension(name, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(name)))
}

func hasFixedName(name string) bool { return hasExtension(name, ".f .for .ftn .f77 .fpp") }

// IsSource reports whether a file's name is that of Fortran to compile.
func IsSource(name string) bool {
	return hasFixedName(name) || hasExtension(name, ".f90 .f95 .f03 .f08 .f18")
}

func newFile(source rewrite.File, tuned bool) *file {
	f := &file{File: source, tuned: tuned, newline: rewrite.Newline(source.Text)}
	for k := 0; k < len(f.Text); k = rewrite.LineEnd(f.Text, k) {
		f.lineStarts = append(f.lineStarts, k)
	}
	return f
}

func (f *file) checkIsText() error {
	if k := bytes.IndexByte(f.Text, 0); k >= 0 {
		return f.at(k).Errorf("the file holds a NUL byte: it is not text, or is in UTF-16")
	}
	if len(f.lineStarts) == 1 && bytes.Count(f.Text, []byte("\r")) > 1 {
		return f.at(0).Errorf("the lines end in CR alone; save the file with LF or CRLF")
	}
	return nil
}

// start returns the offset of the first line's text.
func (f *file) start() int { return len(f.Text) - len(bytes.TrimPrefix(f.Text, []byte("\ufeff"))) }

func (f *file) at(offset int) rewrite.Position {
	return rewrite.Position{File: f.Name, Line: sort.SearchInts(f.lineStarts, offset+1)}
}

func (f *file) text(s rewrite.Span) string { return string(f.Text[s.Start:s.End]) }

// spelling returns a name in the letter case of the source, unless blanks or a continuation part it.
func (f *file) spelling(t token) string {
	if written := f.text(t.Span); strings.EqualFold(written, t.text) {
		return written
	}
	return t.text
}

// indent returns the blanks to put before a statement beside the one at an offset.
func (f *file) indent(offset int) string {
	line := f.Text[rewrite.LineStart(f.Text, offset):]
	prefix := string(line[:len(line)-len(bytes.TrimLeft(line, " \t0123456789"))])
	switch tab := strings.IndexByte(prefix, '\t'); {
	case f.columns == 0:
		return rewrite.Indent(f.Text, offset)
	case tab >= 0:
		return strings.TrimRight(prefix[tab:], "0123456789")
	}
	return strings.Repeat(" ", min(max(len(prefix), labelColumns+1), f.columns/2))
}

// nextLine returns the text that starts a line beside the statement at an offset.
func (f *file) nextLine(offset int) string { return f.newline + f.indent(offset) }

// lines returns whole lines.
func (f *file) lines(indent string, lines ...string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(indent + line + f.newline)
	}
	return out.String()
}

// newEdits returns the edits that every version of the file needs.
func (f *file) newEdits() *rewrite.Edits {
	e := rewrite.NewEdits(f.Text)
	for _, line := range f.bare {
		e.Wrap(line, "!oat$ ", "")
	}
	for _, offset := range f.margins {
		e.Wrap(rewrite.Span{Start: offset, End: offset + 1}, marginMark, "")
	}
	return e
}
