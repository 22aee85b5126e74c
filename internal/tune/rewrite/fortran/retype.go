package fortran

import (
	"cmp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// listVariables finds the variables in double precision that the files being tuned declare.
func (p *program) listVariables() {
	twins := map[*symbol][]*symbol{}
	var declared []*symbol
	for _, s := range p.scopes {
		isInterface := s.isInterface() && !s.standsAlone()
		for _, sym := range s.ordered {
			twins[sym.first()] = append(twins[sym.first()], sym)
			if sym.named != nil && sym.named.file.tuned && !isInterface && !sym.has["external"] && !sym.has["only mentioned"] && p.isDouble(sym) {
				declared = append(declared, sym)
			}
		}
	}
	slices.SortStableFunc(declared, func(a, b *symbol) int { return cmp.Or(a.named.index-b.named.index, a.offset-b.offset) })
	for _, sym := range declared {
		if _, listed := p.index[sym]; listed {
			continue
		}
		others := slices.DeleteFunc(twins[sym.first()], func(twin *symbol) bool { return twin == sym })
		all := append([]*symbol{sym}, others...)
		for _, twin := range all {
			p.index[twin] = len(p.variables)
		}
		p.variables = append(p.variables, all)
	}
}

// standsAlone reports whether an interface has the only declarations of its arguments, and can change with its callers.
func (s *scope) standsAlone() bool {
	return s.body == nil && s.hasPeers || s.body != nil && s.body.kind == "procedure" && s.isSeparate
}

// buildGraph finds the variables of the files being tuned, and what holds them.
func (p *program) buildGraph() {
	p.listVariables()
	p.sentinels = &rewrite.Sentinels[*symbol]{}
	w := p.newWalker()
	w.tests = p.sentinels
	w.walk(p.statements)
	w.escapePeers()
	w.keepPuns()
	p.noteInitialValues()
	for _, bond := range p.bonds {
		w.ties = append(w.ties, tie{actual: bond[0], dummy: bond[1], Reason: rewrite.Reason{Position: bond[0].position()}})
	}
	for _, link := range p.sentinels.Ties() {
		w.ties = append(w.ties, tie{actual: link.A, dummy: link.B, Reason: rewrite.Reason{Position: link.Position}})
	}
	var pairs [][2]int
	for _, t := range w.ties {
		actual, actualIsTuned := p.index[t.actual]
		dummy, dummyIsTuned := p.index[t.dummy]
		if actualIsTuned && dummyIsTuned {
			pairs = append(pairs, [2]int{actual, dummy})
			continue
		}
		why := rewrite.Reason{Position: t.Position, Text: "it shares its type with a variable that is not being tuned"}
		w.kept[t.actual], w.kept[t.dummy] = cmp.Or(w.kept[t.actual], why), cmp.Or(w.kept[t.dummy], why)
	}
	p.graph.Ops = w.ops
	blind := p.blindSpots()
	for _, twins := range p.variables {
		s := twins[0]
		v := rewrite.Variable{Name: s.name, Function: s.scope.unit().name, Position: s.position(), Array: s.rank > 0}
		for _, twin := range twins {
			if why := cmp.Or(p.undeclarable(twin), w.heldBy(twin, blind)); v.Fixed == "" && why.Text != "" {
				v.Fixed = why.String()
			}
		}
		p.graph.Variables = append(p.graph.Variables, v)
	}
	p.fixClocks()
	p.graph.Finish(pairs)
}

// noteInitialValues notes the variables that start with a value which may be a sentinel.
func (p *program) noteInitialValues() {
	for _, s := range p.scopes {
		for _, sym := range s.ordered {
			isInexact := func(e *expr) bool { return e == nil || p.evaluate(s, e).sources() != nil }
			if (sym.data != nil || sym.initials != nil) && p.isDouble(sym) && (sym.data != nil || slices.ContainsFunc(sym.initials, isInexact)) {
				p.sentinels.Copy(sym.first(), elsewhere, sym.position())
			}
		}
	}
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
func (p *program) undeclarable(s *symbol) rewrite.Reason {
	because := func(text string) rewrite.Reason { return rewrite.Reason{Position: s.position(), Text: text} }
	for _, attribute := range []string{"bind", "codimension", "equivalence"} {
		if s.has[attribute] {
			return because("it has the attribute " + attribute)
		}
	}
	switch preamble := s.scope.preamble; {
	case !p.isDouble(s):
		return because("another unit gives it another type")
	case s.obstacle != "":
		return because(s.obstacle)
	case s.scope.unit().confusion != nil:
		return rewrite.Reason{Position: s.scope.unit().confusion.position(), Text: "the constructs of its unit are not understood, or the unit is defined twice"}
	case s.scope.kind == "type" && s.scope.hidden != "":
		return because("its type " + s.scope.hidden)
	case s == s.scope.result && s.has["pointer"]:
		return because("it is a pointer that a function returns")
	case s.initials != nil && !p.initialValue(s, value{}).follows, !p.dataFits(s):
		return because("its initial value may be out of the range of single precision")
	case s.declared == nil && (preamble == nil || !preamble.file.tuned):
		return because("it is typed implicitly, where no declaration can be added")
	}
	for _, d := range s.declared {
		isExpanded := slices.ContainsFunc(d.entities, func(e entity) bool { return e.expanded })
		switch st := d.statement; {
		case !st.file.tuned:
			return rewrite.Reason{Position: st.position(), Text: "a file that is not being tuned declares it"}
		case st.rigid != "" || st.conditional || isExpanded:
			return rewrite.Reason{Position: st.position(), Text: "its declaration cannot be changed safely"}
		}
	}
	return rewrite.Reason{}
}

// heldBy tells which use keeps a variable of the program that w has walked in double precision, if any.
func (w *walker) heldBy(s *symbol, blind map[*scope]*statement) rewrite.Reason {
	if why, kept := w.kept[s]; kept {
		return why
	}
	home := s.scope
	if home.kind == "type" {
		home = home.parent
	}
	if st := blind[home]; st != nil {
		return rewrite.Reason{Position: st.position(), Text: "an included file was not found, and may use it"}
	}
	if !s.has["dummy"] && s != s.scope.result {
		return rewrite.Reason{}
	}
	procedure := s.scope.implementation()
	why := w.openness(procedure)
	if why.Text != "" {
		why.Text = "it belongs to the interface of " + procedure.name + ", " + why.Text
	}
	return why
}

// Retype implements [rewrite.Program].
func (p *program) Retype(single []bool) ([]rewrite.File, error) {
	if err := p.graph.Check(single); err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var symbols []*symbol
	for k, twins := range p.variables {
		if single[k] {
			symbols = append(symbols, twins...)
		}
	}
	edits := p.newEdits()
	p.newWalker().retype(symbols, p.statements, edits)
	for _, r := range p.regions {
		if r.Kind == rewrite.Select {
			r.KeepChosen(edits[r.file], nil)
		}
	}
	return p.render(edits), nil
}

// retype rewrites some statements, where their files have edits, for variables that are declared in single precision.
func (w *walker) retype(symbols []*symbol, statements []*statement, edits map[*file]*rewrite.Edits) {
	w.lowered = map[*symbol]string{}
	implicit := map[*statement][]string{} // by the statement that their declaration follows
	for _, s := range symbols {
		w.lowered[s] = ""
		if s.declared == nil {
			implicit[s.scope.preamble] = append(implicit[s.scope.preamble], s.spelling)
		}
	}
	for _, st := range statements {
		w.edits = edits[st.file]
		if w.edits == nil || st.repeated {
			continue
		}
		w.walk([]*statement{st})
		for names := range slices.Chunk(implicit[st], maxDeclared) {
			w.declareAfter(st, "real(4) :: "+strings.Join(names, ", "))
		}
	}
}

// maxDeclared is how many names a new declaration holds, since compilers limit continuation lines.
const maxDeclared = 16

func (w *walker) declareAfter(st *statement, declaration string) {
	if st.line.kind == preprocessor {
		w.edits.Wrap(st.Span, "", st.file.lines(st.file.indent(st.scope.first.Start), declaration))
	} else {
		w.edits.Wrap(st.Span, "", st.file.nextLine(st.Start)+declaration)
	}
}

// redeclare gives the lowered variables of a declaration the single kind. It
// splits the statement where the precision changes, and so keeps their order.
func (w *walker) redeclare(d *declaration) {
	f := w.st.file
	var original, attributes string
	wasLowered := false
	for k, e := range d.entities {
		newName, lowered := w.lowered[e.symbol]
		lowered = lowered && newName == ""
		if lowered == wasLowered {
			continue
		}
		if original == "" && len(d.entities) > 1 {
			original = w.edits.Text(d.typeSpan)
			attributes = cmp.Or(w.edits.Text(rewrite.Span{Start: d.typeSpan.End, End: d.entities[0].Start}), " ")
		}
		typeText := original
		if lowered {
			typeText = "real(" + w.singleKind() + ")"
		}
		wasLowered = lowered
		if k == 0 {
			w.edits.Replace(d.typeSpan, typeText)
			continue
		}
		gap := rewrite.Span{Start: d.entities[k-1].End, End: e.Start}
		w.edits.Replace(gap, f.comments(gap)+f.nextLine(w.st.Start)+typeText+attributes)
	}
}

// comments returns those in the text between two items of a list, to follow the first.
func (f *file) comments(gap rewrite.Span) string {
	var kept strings.Builder
	for k, line := range strings.Split(f.text(gap), "\n") {
		line = strings.TrimRight(line, "\r")
		start := strings.IndexByte(line, '!')
		switch isFixed := f.columns > 0 && k > 0; {
		case isFixed && readFixed(line).kind == comment && strings.TrimSpace(line) != "" && strings.TrimSpace(line[1:]) != "":
			kept.WriteString(f.newline + line)
		case start < 0 || isFixed && start == labelColumns:
		case k == 0:
			kept.WriteString(" " + line[start:])
		default:
			kept.WriteString(f.nextLine(gap.Start) + line[start:])
		}
	}
	return kept.String()
}
