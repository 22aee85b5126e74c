package fortran

import (
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A clone is the form in single precision of a procedure that is marked as a callee.
type clone struct {
	*region
	original *scope
	name     string
	lowered  map[*symbol]bool
}

func (p *program) newClone(r *region) (*clone, error) {
	actual := slices.DeleteFunc(slices.Clone(r.statements), func(st *statement) bool { return st.line.kind != code })
	if len(actual) == 0 || !actual[0].scope.isProcedure() || actual[0].scope.first != actual[0] ||
		actual[0].scope.last != actual[len(actual)-1] || r.statements[0].place != r.statements[len(r.statements)-1].place {
		return nil, r.Errorf("a callee region must hold one whole subroutine or function")
	}
	s := actual[0].scope
	c := &clone{region: r, original: s, lowered: map[*symbol]bool{}}
	switch {
	case s.hidden != "":
		return nil, r.Errorf("%s cannot be copied: it %s", s.name, s.hidden)
	case s.contains != nil:
		return nil, s.contains.position().Errorf("%s cannot be copied: it contains procedures", s.name)
	case p.blindSpots()[s] != nil:
		return nil, r.Errorf("%s cannot be copied: a file that it includes was not found", s.name)
	}
	w := p.newWalker().walk(r.statements)
	if call := w.called[s]; call != nil {
		return nil, call.position().Errorf("%s cannot be copied: it calls itself", s.name)
	}
	for _, t := range w.ties {
		if !t.castable {
			w.kept[t.actual] = rewrite.Reason{Position: t.Position, Text: "it is passed to " + t.dummy.scope.name + ", which needs the variable itself"}
		}
	}
	for _, st := range actual {
		if st.declaration == nil {
			continue
		}
		for _, e := range st.declaration.entities {
			sym := e.symbol
			if !sym.has["parameter"] && !sym.has["dummy"] && (s.savesAll || sym.has["save"] || sym.has["data"] || sym.initials != nil) {
				return nil, sym.position().Errorf("%s cannot be copied: %s keeps its value between calls", s.name, sym.spelling)
			}
			if !p.isDouble(sym) || sym.inInterface() {
				continue
			}
			why := rewrite.Reason{Position: sym.position(), Text: p.undeclarable(sym)}
			if why.Text == "" {
				why = w.kept[sym]
			}
			if why.Text != "" {
				return nil, why.Refuse(sym.spelling)
			}
			c.lowered[sym] = true
		}
	}
	if len(c.lowered) == 0 {
		return nil, r.Errorf("no variable of %s is known to be in double precision", s.name)
	}
	c.name = p.freshName(s.name)
	return c, p.checkPrecisions(r.Mark, s)
}

// findArguments finds the variables that a caller region passes to its callee.
func (p *program) findArguments(r *region, hazards map[*symbol]rewrite.Reason) error {
	c, w := r.clone, r.facts
	if why, escaped := w.escaped[c.original]; escaped {
		return why.Errorf("the call of %s cannot be changed: %s", c.original.name, why.Text)
	}
	if w.called[c.original] == nil {
		return r.Errorf("this region does not call %s, or calls it through an interface block", c.original.name)
	}
	for _, dummy := range c.original.dummies {
		if why, kept := w.kept[dummy]; kept && c.lowered[dummy] {
			return why.Refuse(dummy.spelling)
		}
	}
	var group []*symbol
	for _, t := range w.ties {
		switch why := hazards[t.actual]; {
		case !c.lowered[t.dummy]:
		case t.dummy.has["allocatable"]:
			return rewrite.Reason{Position: t.Position, Text: c.original.name + " may allocate it"}.Refuse(t.actual.spelling)
		case why.Text == "":
			group = append(group, t.actual)
		case !t.castable:
			return why.Refuse(t.actual.spelling)
		}
	}
	r.groups, r.Knobs[0].About = [][]*symbol{group}, c.original.name
	return nil
}

// addClone puts a clone after its original.
func (p *program) addClone(c *clone, e *rewrite.Edits) {
	w := p.newWalker()
	w.edits, w.lowered, w.to = rewrite.NewEdits(c.file.Text), map[*symbol]string{}, c.To
	for s := range c.lowered {
		w.lowered[s] = ""
	}
	s := c.original
	statements := slices.DeleteFunc(slices.Clone(c.statements), func(st *statement) bool { return st.file != c.file })
	for _, st := range statements {
		for k, t := range st.tokens {
			if t.text == s.name && textAt(st.tokens, k-1) != "%" {
				w.edits.Replace(t.Span, c.name)
			}
		}
	}
	w.walk(statements)
	whole := rewrite.Span{Start: s.first.Start, End: s.last.End}
	if s.first.branch != c.statements[0].branch || s.last.branch != s.first.branch {
		whole = c.Body
	}
	e.Wrap(c.Span, "", c.file.newline+c.lines(rewrite.Indent(c.file.Text, whole.Start), w.edits.Text(whole)))
	if module := s.parent; module.kind == "module" && module.private && module.contains != nil && module.contains.file == c.file {
		at := module.contains.Span
		indent := rewrite.Indent(c.file.Text, at.Start)
		e.Wrap(at, "  public :: "+c.name+c.file.newline+indent, "")
	}
}
