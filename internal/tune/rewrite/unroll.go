package rewrite

import (
	"slices"
	"strings"
)

// A Loop is a loop of an unroll region that a front end has found safe to copy.
type Loop struct {
	Span
	Body  Span
	Inner []*Loop // the loops in its body
	Knob  string  // that gives its depth, or empty
	// Jam allows the copies of the body to go into the innermost loop. The nest
	// must then be perfect, and this loop's iterations independent.
	Jam bool
	// Shift makes the uses of the loop's variable refer to this iteration or a later one.
	Shift func(e *Edits, iterations int)
	// Copy makes one copy of the body fit to stand beside others.
	Copy func(body string) string
	// Split returns a loop that does depth iterations at once with the body
	// main, and a loop for the remainder. The edits hold for its bounds.
	Split func(e *Edits, depth int, main, remainder string) string
}

// An iteration is one copy of a body: the shifts of the loops around it.
type iteration []shift

type shift struct {
	loop *Loop
	by   int
}

// Unroll replaces the loop by its unrolled form. It comes after any other edit of the loop.
func (l *Loop) Unroll(e *Edits, s Setting) {
	e.Replace(l.Span, l.unrolled(e.Within(l.Span), s, []iteration{nil}))
}

func (l *Loop) unrolled(e *Edits, s Setting, outer []iteration) string {
	depth, bounds := s[l.Knob], outer[0].shifted(e, l.Span)
	if depth <= 1 {
		bounds.Replace(l.Body, l.body(e, s, outer, len(outer) > 1))
		return bounds.Text(l.Span)
	}
	var main string
	var jammed []iteration
	for by := range depth {
		var copies []iteration
		for _, it := range outer {
			copies = append(copies, append(slices.Clip(it), shift{l, by}))
		}
		jammed = append(jammed, copies...)
		if !l.Jam {
			main += l.body(e, s, copies, true)
		}
	}
	if l.Jam {
		main = l.body(e, s, jammed, true)
	}
	return l.Split(bounds, depth, main, l.body(e, s, outer, len(outer) > 1))
}

// body returns the body once for each iteration, or with them all inside its inner loop.
func (l *Loop) body(e *Edits, s Setting, copies []iteration, besideOthers bool) string {
	size := 1
	if len(l.Inner) > 0 {
		size = len(copies)
	}
	var out strings.Builder
	for together := range slices.Chunk(copies, size) {
		edits := together[0].shifted(e, l.Body)
		for _, inner := range l.Inner {
			edits.Replace(inner.Span, inner.unrolled(e, s, together))
		}
		text := edits.Text(l.Body)
		if besideOthers {
			text = l.Copy(text)
		}
		out.WriteString(text)
	}
	return out.String()
}

func (it iteration) shifted(e *Edits, within Span) *Edits {
	e = e.Within(within)
	for _, s := range it {
		s.loop.Shift(e, s.by)
	}
	return e
}
