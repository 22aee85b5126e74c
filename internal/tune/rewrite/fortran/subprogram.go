package fortran

import (
	"cmp"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A clone is the form in single precision of a procedure that is marked as a callee.
type clone struct {
	*region
	original *scope
	name     string
	symbols  []*symbol
	lowered  map[*symbol]bool // the same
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
			w.kept[t.actual] = t.Reason
		}
	}
	if err := p.chooseLowered(c, w); err != nil {
		return nil, err
	}
	if len(c.lowered) == 0 {
		return nil, r.Errorf("no variable of %s is known to be in double precision", s.name)
	}
	c.name = p.freshName(s.name)
	return c, p.checkPrecisions(r.Mark, s)
}

// chooseLowered finds the variables of a clone, whose statements w has walked.
func (p *program) chooseLowered(c *clone, w *walker) error {
	s := c.original
	for _, sym := range s.ordered {
		if sym.named == nil || sym.has["parameter"] || sym.has["external"] || sym.common != nil {
			continue
		}
		if !sym.has["dummy"] && (s.savesAll || sym.has["save"] || sym.has["data"] || sym.initials != nil) {
			return sym.position().Errorf("%s cannot be copied: %s keeps its value between calls", s.name, sym.spelling)
		}
		if !p.isDouble(sym) {
			continue
		}
		why := cmp.Or(p.undeclarable(sym), w.kept[sym])
		if sym.named.file != c.file {
			why = rewrite.Reason{Position: sym.position(), Text: "an included file declares it"}
		}
		if why.Text != "" {
			return why.Refuse(sym.spelling)
		}
		c.symbols, c.lowered[sym] = append(c.symbols, sym), true
	}
	links, _ := p.sentinels.InRegion(c.Mark)
	for _, link := range links {
		a := slices.IndexFunc(c.symbols, func(sym *symbol) bool { return sym.first() == link.A })
		b := slices.IndexFunc(c.symbols, func(sym *symbol) bool { return sym.first() == link.B })
		if (a < 0) != (b < 0) {
			return rewrite.Reason{Position: link.Position, Text: testedWithDouble}.Refuse(c.symbols[max(a, b)].spelling)
		}
	}
	return nil
}

// findArguments finds the variables that a caller region passes to its callee.
func (p *program) findArguments(r *region, hazards map[*symbol]rewrite.Reason) error {
	c, w := r.clone, r.facts
	if why, escaped := w.escaped[c.original]; escaped {
		return why.Errorf("the call of %s cannot be changed: %s", c.original.name, why.Text)
	}
	if w.called[c.original] == nil {
		return r.Errorf("this region does not call %s", c.original.name)
	}
	if host := c.original.parent; host.kind == "file" || host.kind == "submodule" && !r.scope.within(host) {
		sym := p.lookup(r.scope, c.original.name)
		if sym != nil && sym.procedure != nil || c.original.result != nil && !c.lowered[c.original.result] {
			return r.Errorf("%s is called through an interface block, or is an external function of another type", c.original.name)
		}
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
	w, inside := p.newWalker(), c.file.newEdits()
	w.to = c.To
	s := c.original
	statements := slices.DeleteFunc(slices.Clone(c.statements), func(st *statement) bool { return st.file != c.file })
	for _, st := range statements {
		for k, t := range st.tokens {
			if t.text == s.name && textAt(st.tokens, k-1) != "%" {
				inside.Replace(t.Span, c.name)
			}
		}
	}
	if s.result != nil && s.result.name == s.name { // for a declaration that is added
		defer func(spelling string) { s.result.spelling = spelling }(s.result.spelling)
		s.result.spelling = c.name
	}
	w.retype(c.symbols, statements, map[*file]*rewrite.Edits{c.file: inside})
	whole := rewrite.Span{Start: s.first.Start, End: s.last.End}
	if s.first.branch != c.statements[0].branch || s.last.branch != s.first.branch {
		whole = c.Body
	}
	e.Wrap(c.Span, "", c.file.newline+c.file.lines(c.file.indent(whole.Start), inside.Text(whole)))
	if module := s.parent; module.kind == "module" && module.private && module.contains != nil && module.contains.file == c.file {
		at := module.contains.Span
		e.Wrap(at, "  public :: "+c.name+c.file.nextLine(at.Start), "")
	}
}

// introduction returns the statements that make a clone known in a region.
func (c *clone) introduction(r *region, kind string) []string {
	switch host := c.original.parent; {
	case host.kind == "module" && !r.scope.within(host):
		return []string{"use " + host.name + ", only: " + c.name}
	case host.kind == "file" && c.lowered[c.original.result]:
		return []string{"real(" + kind + "), external :: " + c.name}
	}
	return nil
}
