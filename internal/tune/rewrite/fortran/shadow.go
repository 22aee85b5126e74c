package fortran

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// checkPrecisions makes sure that ChangePrecision goes from double to single.
func (p *program) checkPrecisions(m *rewrite.Mark, s *scope) error {
	if m.From == "" {
		return nil
	}
	is := func(name, usual, kind string) bool {
		return p.kindNamed(s, kind, name) == name || strings.EqualFold(name, usual) && p.lookup(s, strings.ToLower(name)) == nil
	}
	if !is(m.From, "DP", "8") || !is(m.To, "SP", "4") {
		return m.Errorf("ChangePrecision(%s, %s) must name a double kind and then a single one, such as DP and SP", m.From, m.To)
	}
	return nil
}

// findGroups finds the variables of each knob of a region that lowers the precision.
func (p *program) findGroups(r *region) error {
	for _, err := range []error{p.checkPrecisions(r.Mark, r.scope), p.checkJumps(r.statements, true), r.checkSharing()} {
		if err != nil {
			return err
		}
	}
	r.facts = p.newWalker()
	r.facts.clone = r.clone
	r.facts.walk(r.statements)
	hazards := p.hazards(r)
	switch {
	case r.Kind == rewrite.Subprogram:
		return p.findArguments(r, hazards)
	case r.Groups != nil:
		return p.findNamed(r, hazards)
	case r.Kind == rewrite.Variables:
		free, err := r.free(r.facts.used, hazards, r.Position)
		for _, s := range free {
			r.groups = append(r.groups, []*symbol{s})
			r.AddKnob(s.name, s.spelling)
		}
		return err
	}
	for k, parts := range r.BlockGroups {
		w := p.newWalker()
		for _, part := range parts {
			w.walk(r.within(part.Span))
		}
		free, err := r.free(w.used, hazards, parts[0].Position)
		if err != nil {
			return err
		}
		r.groups, r.Knobs[k].About = append(r.groups, free), spellings(free)
	}
	return nil
}

func spellings(symbols []*symbol) string {
	var names []string
	for _, s := range symbols {
		names = append(names, s.spelling)
	}
	return strings.Join(names, ", ")
}

// free returns the variables that have no hazard, of which there must be one.
func (r *region) free(used []*symbol, hazards map[*symbol]rewrite.Reason, at rewrite.Position) ([]*symbol, error) {
	if len(used) == 0 {
		return nil, at.Errorf("no variable here is known to be in double precision; is the module that defines its kind missing?")
	}
	free := slices.DeleteFunc(slices.Clone(used), func(s *symbol) bool { return hazards[s].Text != "" })
	if len(free) == 0 {
		return nil, hazards[used[0]].Refuse(used[0].spelling)
	}
	return free, nil
}

func (p *program) findNamed(r *region, hazards map[*symbol]rewrite.Reason) error {
	for _, names := range r.Groups {
		var group []*symbol
		for _, name := range names {
			s := p.lookup(r.scope, strings.ToLower(name))
			switch {
			case s == nil || s.declared == nil:
				return r.Errorf("the declaration of %s was not found", name)
			case s.declared[0].base == "real" && p.typeOf(s).class == unknown:
				return r.Errorf("the kind of %s at %v is not known to be double; is the module that defines it missing?", name, s.position())
			case !p.isDouble(s):
				return r.Errorf("%s is not a variable in double precision", name)
			case !r.facts.seen[s]:
				return r.Errorf("the region does not use %s", name)
			case hazards[s].Text != "":
				return hazards[s].Refuse(s.spelling)
			}
			group = append(group, s)
		}
		r.groups = append(r.groups, group)
	}
	return nil
}

// hazards tells, for the variables of a region, why a copy could not stand in for them.
func (p *program) hazards(r *region) map[*symbol]rewrite.Reason {
	hazards := map[*symbol]rewrite.Reason{}
	reached, blind := p.reach(r)
	var alias *symbol
	for s := range r.facts.seen {
		if (s.has["pointer"] || s.has["alias"]) && (alias == nil || s.name < alias.name) {
			alias = s
		}
	}
	for _, s := range r.facts.used {
		why := rewrite.Reason{Position: r.Position, Text: p.uncopyable(r, s)}
		sharer := p.sharedBy(r, s)
		switch {
		case r.facts.kept[s].Text != "":
			why = r.facts.kept[s]
		case why.Text != "":
		case reached[s] != nil:
			why = rewrite.Reason{Position: reached[s].position(), Text: "a procedure that is called here uses it too"}
		case blind != nil && s.scope.kind == "module":
			why = rewrite.Reason{Position: blind.position(), Text: "an unknown procedure is called here, which may use it too"}
		case alias != nil && (s.has["target"] || alias.has["alias"] && slices.ContainsFunc(alias.scope.first.opaque, func(t token) bool { return t.text == s.name })):
			why.Text = alias.spelling + " may be another name for it"
		case sharer != nil && r.facts.written[s]:
			why = rewrite.Reason{Position: sharer.position(), Text: "the threads of this directive share it; put the region around the directive"}
		}
		hazards[s] = why
	}
	for _, t := range r.facts.ties {
		if !t.castable && (r.clone == nil || !r.clone.lowered[t.dummy]) {
			hazards[t.actual] = rewrite.Reason{Position: t.Position, Text: "it is passed to " + t.dummy.scope.name + ", which needs the variable itself"}
		}
	}
	for _, st := range r.statements {
		for _, t := range st.allocated {
			hazards[p.lookup(st.scope, t.text)] = rewrite.Reason{Position: st.position(), Text: "it is allocated or deallocated in the region"}
		}
		if st.target != nil && st.target.form == reference {
			if s := p.lookup(st.scope, st.target.head.text); s != nil && s.has["allocatable"] && s.rank > 0 && !p.isScalar(st) {
				hazards[s] = rewrite.Reason{Position: st.position(), Text: "this assignment may allocate it anew; give it subscripts"}
			}
		}
	}
	return hazards
}

// isScalar reports whether an assignment's value is known to be a scalar.
func (p *program) isScalar(st *statement) bool {
	v := p.evaluate(st.scope, st.value)
	return v.class != unknown && v.rank == 0
}

// uncopyable tells what in a variable's declaration forbids a copy of it, if anything.
func (p *program) uncopyable(r *region, s *symbol) string {
	for _, attribute := range []string{"pointer", "optional", "volatile", "asynchronous", "codimension", "equivalence", "common", "namelist"} {
		if s.has[attribute] {
			return "it has the attribute " + attribute
		}
	}
	at, inMacro := p.unseen[s.name]
	switch {
	case s.has["assumed size"] || s.has["two shapes"]:
		return "its shape is not known"
	case s.scope.kind == "block" && !r.scope.within(s.scope):
		return "it is declared inside the region"
	case inMacro && at.Line > 0:
		return fmt.Sprintf("the macro at %v names it", at)
	case len(s.declared) > 1:
		return ""
	}
	for b := r.statements[0].branch; b != s.declared[0].statement.branch; b = b.outer.branch {
		if b == nil {
			if declared := s.declared[0].statement; declared.branch == s.scope.firstBranch() {
				break
			}
			return "the preprocessor may leave its declaration out"
		}
	}
	return ""
}

func (s *scope) firstBranch() *branch {
	if s.first == nil {
		return nil
	}
	return s.first.branch
}

// reach returns the variables that the procedures called in a region use other
// than as arguments, by the call that leads there, and a call that leads out of sight.
func (p *program) reach(r *region) (reached map[*symbol]*statement, blind *statement) {
	reached, blind = map[*symbol]*statement{}, r.facts.callsUnknown
	visited := map[*scope]bool{}
	var visit func(s *scope, call *statement)
	visit = func(s *scope, call *statement) {
		if visited[s] {
			return
		}
		if visited[s] = true; s.last == nil || s.parent.kind == "interface" {
			blind = call
			return
		}
		w := p.newWalker().walk(p.statements[s.first.index:s.last.index])
		for sym := range w.seen {
			if !sym.scope.within(s) {
				reached[sym] = call
			}
		}
		if w.callsUnknown != nil {
			blind = call
		}
		for callee := range w.called {
			visit(callee, call)
		}
	}
	for _, st := range r.statements {
		for callee, call := range r.facts.called {
			if call == st {
				visit(callee, call)
			}
		}
	}
	return reached, blind
}

// freshName returns a name for the single form of another, which no file has.
func (p *program) freshName(spelling string) string {
	if p.names == nil {
		p.names = map[string]bool{}
		for _, st := range p.statements {
			for _, t := range st.tokens {
				p.names[t.text] = true
			}
		}
	}
	const longest = 63
	for k := 1; ; k++ {
		suffix := "_SP"
		if k > 1 {
			suffix += fmt.Sprint(k)
		}
		if name := spelling[:min(len(spelling), longest-len(suffix))] + suffix; !p.names[strings.ToLower(name)] {
			p.names[strings.ToLower(name)] = true
			return name
		}
	}
}

// shadow makes a region work on copies in single precision of the variables of
// some knobs. A block construct holds the copies, so they take the bounds that
// the variables have at that time.
func (p *program) shadow(r *region, knobs []int, e *rewrite.Edits) {
	w := p.newWalker()
	w.edits, w.lowered, w.clone, w.to, w.scope = e, map[*symbol]string{}, r.clone, r.To, r.scope
	kind := w.singleKind()
	var uses, declarations, in, out []string
	for _, k := range knobs {
		for _, s := range r.groups[k] {
			if w.lowered[s] != "" {
				continue
			}
			original, copied, guard := p.localName(r, s), p.copyNames[s], ""
			if s.has["allocatable"] {
				guard = fmt.Sprintf("if (allocated(%s)) ", original)
			}
			w.lowered[s] = copied
			var colons, bounds []string
			for d := 1; d <= s.rank; d++ {
				colons, bounds = append(colons, ":"), append(bounds, fmt.Sprintf("lbound(%s,%d):ubound(%[1]s,%[2]d)", original, d))
			}
			whole := ""
			if s.rank == 0 {
				declarations = append(declarations, fmt.Sprintf("real(%s) :: %s", kind, copied))
			} else {
				whole = "(" + strings.Join(colons, ",") + ")"
				declarations = append(declarations, fmt.Sprintf("real(%s), allocatable :: %s%s", kind, copied, whole))
				in = append(in, fmt.Sprintf("%sallocate(%s(%s))", guard, copied, strings.Join(bounds, ", ")))
			}
			in = append(in, fmt.Sprintf("%s%s%s = real(%s, %s)", guard, copied, whole, original, kind))
			if r.facts.written[s] && !s.has["intent in"] {
				out = append(out, fmt.Sprintf("%s%s%s = %s", guard, original, whole, copied))
			}
		}
	}
	if c := r.clone; c != nil && c.original.parent.kind == "module" && !r.scope.within(c.original.parent) {
		uses = []string{fmt.Sprintf("use %s, only: %s", c.original.parent.name, c.name)}
	}
	w.walk(r.statements)
	indent := r.indent()
	e.Wrap(r.Span, r.lines(indent, "block")+r.lines(indent+"  ", slices.Concat(uses, declarations, in)...),
		r.lines(indent+"  ", out...)+r.lines(indent, "end block"))
}

// localName returns the name that a region has for a variable, which a use statement may have changed.
func (p *program) localName(r *region, s *symbol) string {
	if p.lookup(r.scope, s.name) != s {
		for _, st := range r.statements {
			for _, t := range st.tokens {
				if t.kind == name && p.lookup(r.scope, t.text) == s {
					return t.text
				}
			}
		}
	}
	return s.spelling
}
