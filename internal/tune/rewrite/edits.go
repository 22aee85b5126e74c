package rewrite

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// A Span is the bytes of a file from Start up to End.
type Span struct{ Start, End int }

// Contains reports whether t lies within s.
func (s Span) Contains(t Span) bool { return s.Start <= t.Start && t.End <= s.End }

// Edits are changes to a text that leave the rest of it as it was. The spans of
// two edits are nested or disjoint; on one span, the later edit is the outer.
type Edits struct {
	source []byte
	list   []edit
}

type edit struct {
	Span
	before, after string
	drops         bool // the text between before and after
}

// NewEdits returns no changes to source.
func NewEdits(source []byte) *Edits { return &Edits{source: source} }

// Wrap puts text on both sides of a span.
func (e *Edits) Wrap(s Span, before, after string) {
	e.list = append(e.list, edit{s, before, after, false})
}

// Replace puts text in the place of a span and of the edits within it.
func (e *Edits) Replace(s Span, text string) { e.list = append(e.list, edit{s, text, "", true}) }

// Within returns a copy of the edits that lie in a span.
func (e *Edits) Within(s Span) *Edits {
	inside := NewEdits(e.source)
	for _, change := range e.list {
		if s.Contains(change.Span) {
			inside.list = append(inside.list, change)
		}
	}
	return inside
}

// Text returns a span with its edits made.
func (e *Edits) Text(s Span) string {
	list := e.Within(s).list
	slices.Reverse(list)
	slices.SortStableFunc(list, func(a, b edit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var out strings.Builder
	var open []edit
	done := s.Start
	copyTo := func(end int) {
		if end > done {
			out.Write(e.source[done:end])
			done = end
		}
	}
	closeLast := func() {
		last := open[len(open)-1]
		copyTo(last.End)
		out.WriteString(last.after)
		open = open[:len(open)-1]
	}
	for _, change := range list {
		if change.Start < done {
			continue
		}
		for len(open) > 0 && open[len(open)-1].End <= change.Start {
			closeLast()
		}
		copyTo(change.Start)
		out.WriteString(change.before)
		open = append(open, change)
		if change.drops {
			done = change.End
		}
	}
	for len(open) > 0 {
		closeLast()
	}
	copyTo(s.End)
	return out.String()
}

// String returns the whole text with its edits made.
func (e *Edits) String() string { return e.Text(Span{0, len(e.source)}) }

// Newline returns the line ending that a text uses.
func Newline(text []byte) string {
	if k := bytes.IndexByte(text, '\n'); k > 0 && text[k-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// LineStart returns the offset of the line that holds an offset.
func LineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

// LineEnd returns the offset of the line after the one that holds an offset.
func LineEnd(text []byte, offset int) int {
	if k := bytes.IndexByte(text[offset:], '\n'); k >= 0 {
		return offset + k + 1
	}
	return len(text)
}

// Indent returns the blanks that begin the line that holds an offset.
func Indent(text []byte, offset int) string {
	line := text[LineStart(text, offset):]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}
