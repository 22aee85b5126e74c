package fortran

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// buildGraph finds the variables of the files being tuned, and what holds them.
func (p *program) buildGraph() {
	for _, st := range p.statements {
		if st.declaration == nil || !st.file.tuned {
			continue
		}
		for _, e := range st.declaration.entities {
			if _, listed := p.index[e.symbol]; !listed && p.isDouble(e.symbol) && !e.symbol.inInterface() {
				p.index[e.symbol], p.variables = len(p.variables), append(p.variables, e.symbol)
			}
		}
	}
	w := p.newWalker().walk(p.statements)
	for _, t := range w.ties {
		_, actualIsTuned := p.index[t.actual]
		if _, dummyIsTuned := p.index[t.dummy]; !actualIsTuned || !dummyIsTuned {
			why := rewrite.Reason{Position: t.Position, Text: "it shares its type with a variable that is not being tuned"}
			w.kept[t.actual], w.kept[t.dummy] = why, why
		}
	}
	p.graph.Ops = w.ops
	blind := p.blindSpots()
	for _, s := range p.variables {
		v := rewrite.Variable{Name: s.name, Function: s.scope.unit().name, Position: s.position(), Array: s.rank > 0}
		if v.Fixed = p.undeclarable(s); v.Fixed == "" {
			v.Fixed = w.heldBy(s, blind)
		}
		p.graph.Variables = append(p.graph.Variables, v)
	}
	var pairs [][2]int
	for _, t := range w.ties {
		actual, actualIsTuned := p.index[t.actual]
		if dummy, dummyIsTuned := p.index[t.dummy]; actualIsTuned && dummyIsTuned {
			pairs = append(pairs, [2]int{actual, dummy})
		}
	}
	p.fixClocks()
	p.graph.Finish(pairs)
}

func (s *symbol) inInterface() bool {
	return s.scope.parent != nil && s.scope.parent.kind == "interface"
}

// blindSpots returns the scopes whose variables an included file that was not
// found may use. One that comes before a declaration holds no action.
func (p *program) blindSpots() map[*scope]*statement {
	blind := map[*scope]*statement{}
	last := map[*scope]*statement{}
	for _, st := range p.statements {
		if st.kind == including && st.scope.parent != nil {
			last[st.scope] = st
		} else if st.kind == specifying && st != st.scope.contains {
			delete(last, st.scope)
		}
	}
	for _, st := range p.statements {
		for s := st.scope; s != nil && last[st.scope] == st; s = s.parent {
			blind[s] = st
		}
	}
	return blind
}

// undeclarable tells why a variable's declaration cannot be given another kind, if so.
func (p *program) undeclarable(s *symbol) string {
	for _, attribute := range []string{"pointer", "target", "bind", "external", "codimension"} {
		if s.has[attribute] {
			return "it has the attribute " + attribute
		}
	}
	for _, d := range s.declared {
		if st := d.statement; st.interrupted || st.conditional || !st.file.tuned {
			return fmt.Sprintf("its declaration at %v cannot be changed safely", st.position())
		}
	}
	if s.initials != nil && !p.initialValue(s, value{}).follows {
		return "its initial value may be out of the range of single precision"
	}
	if at, found := p.unseen[s.name]; found && at.Line > 0 {
		return fmt.Sprintf("the macro at %v names it", at)
	}
	return ""
}

// heldBy tells which use keeps a variable of the program that w has walked in double precision, if any.
func (w *walker) heldBy(s *symbol, blind map[*scope]*statement) string {
	if why, kept := w.kept[s]; kept {
		return why.String()
	}
	if st := blind[s.scope]; st != nil {
		return fmt.Sprintf("the file included at %v was not found, and may use it", st.position())
	}
	procedure := s.scope
	if !s.has["dummy"] && s != procedure.result {
		return ""
	}
	why, escaped := w.escaped[procedure]
	at, named := w.unseen[procedure.name]
	switch prefix := "it belongs to the interface of " + procedure.name; {
	case procedure.hidden != "":
		return prefix + ", which " + procedure.hidden
	case escaped:
		return prefix + ", and " + why.String()
	case named:
		return prefix + ", which " + at.File + " names"
	case w.interfaces[procedure.name] && procedure.parent.parent == nil:
		return prefix + ", which an interface block repeats"
	case w.called[procedure] == nil:
		return prefix + ", whose callers were not found"
	}
	return ""
}

// Retype implements [rewrite.Program].
func (p *program) Retype(single []bool) ([]rewrite.File, error) {
	if err := p.graph.Check(single); err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	lowered := map[*symbol]string{}
	for k, s := range p.variables {
		if single[k] {
			lowered[s] = ""
		}
	}
	edits := p.newEdits()
	for _, f := range p.tuned {
		w := p.newWalker()
		w.edits, w.lowered = edits[f], lowered
		w.walk(slices.DeleteFunc(slices.Clone(p.statements), func(st *statement) bool { return st.file != f }))
	}
	for _, r := range p.regions {
		if r.Kind == rewrite.Select {
			r.KeepChosen(edits[r.file], nil)
		}
	}
	return p.render(edits), nil
}

// redeclare gives the lowered variables of a declaration the single kind. It
// splits the statement where the precision changes, and so keeps their order.
func (w *walker) redeclare(d *declaration) {
	f := w.st.file
	wasLowered := false
	for k, e := range d.entities {
		newName, lowered := w.lowered[e.symbol]
		if lowered = lowered && newName == ""; lowered == wasLowered {
			continue
		}
		typeText := f.text(d.typeSpan)
		if wasLowered = lowered; lowered {
			typeText = "real(" + w.singleKind() + ")"
		}
		if k == 0 {
			w.edits.Replace(d.typeSpan, typeText)
			continue
		}
		gap := rewrite.Span{Start: d.entities[k-1].End, End: e.Start}
		indent := f.newline + rewrite.Indent(f.Text, w.st.Start)
		var comments []string
		for line := range strings.Lines(f.text(gap)) {
			if start := strings.IndexByte(line, '!'); start >= 0 {
				comments = append(comments, " "+strings.TrimRight(line[start:], "\r\n"))
			}
		}
		attributes := f.text(rewrite.Span{Start: d.typeSpan.End, End: d.entities[0].Start})
		if attributes == "" {
			attributes = " "
		}
		w.edits.Replace(gap, strings.Join(comments, indent)+indent+typeText+attributes)
	}
}
