package fortran

import (
	"slices"
	"sort"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A region is a mark with the statements in it.
type region struct {
	*rewrite.Mark
	file       *file
	statements []*statement // from its first directive through its last
	scope      *scope

	groups [][]*symbol // for each knob that lowers the precision
	facts  *walker     // that has walked the statements
	clone  *clone
	loops  []*rewrite.Loop
	nest   *nest
}

func (p *program) checkRegions() error {
	directives := map[*file][]*statement{}
	for _, st := range p.statements {
		if st.line.kind == directive && !st.repeated {
			directives[st.file] = append(directives[st.file], st)
		}
	}
	locate := func(m *rewrite.Mark) *region {
		f := p.tuned[slices.IndexFunc(p.tuned, func(f *file) bool { return f.Name == m.File })]
		list := directives[f]
		first := list[sort.Search(len(list), func(k int) bool { return list[k].Start >= m.Start })]
		last := list[sort.Search(len(list), func(k int) bool { return list[k].End >= m.End })]
		return &region{Mark: m, file: f, statements: p.statements[first.index : last.index+1], scope: first.scope}
	}
	clones := map[*rewrite.Mark]*clone{}
	for _, m := range p.marks {
		r := locate(m)
		err := p.checkBounds(r, r.statements)
		if err == nil && m.Callee != nil && clones[m.Callee] == nil {
			clones[m.Callee], err = p.newClone(locate(m.Callee))
		}
		r.clone = clones[m.Callee]
		if err == nil {
			err = p.check(r)
		}
		if err != nil {
			return err
		}
		for _, s := range slices.Concat(r.groups...) {
			if p.copyNames[s] == "" {
				p.copyNames[s] = p.freshName(s.spelling)
			}
		}
		p.regions = append(p.regions, r)
	}
	return nil
}

func (p *program) check(r *region) error {
	switch r.Kind {
	case rewrite.Unroll:
		return p.findLoops(r)
	case rewrite.Fusion, rewrite.FusionSplit:
		return p.findNest(r)
	case rewrite.Select:
		for _, part := range r.Parts {
			if err := p.checkBounds(r, r.within(part.Span)); err != nil {
				return err
			}
			if err := p.checkJumps(r.within(part.Span), false); err != nil {
				return err
			}
		}
		return nil
	case rewrite.Varied:
		for _, group := range r.Groups {
			s := p.lookup(r.scope, strings.ToLower(group[0]))
			if s == nil || p.typeOf(s).base != "integer" || s.rank > 0 || s.has["parameter"] || s.has["intent (in)"] {
				return r.Errorf("%s is not an integer variable that can be given a value here", group[0])
			}
		}
		return nil
	}
	return p.findGroups(r)
}

// within returns the statements of a part, from its first directive through its last.
func (r *region) within(part rewrite.Span) []*statement {
	first := slices.IndexFunc(r.statements, func(st *statement) bool { return st.file == r.file && st.Start == part.Start })
	last := slices.IndexFunc(r.statements, func(st *statement) bool { return st.file == r.file && st.End == part.End })
	return r.statements[first : last+1]
}

// checkBounds makes sure that some statements are whole constructs, among which others can be put.
func (p *program) checkBounds(r *region, statements []*statement) error {
	first, last := statements[0], statements[len(statements)-1]
	if first.place != last.place {
		return last.position().Errorf("this directive and that of line %d must stand in the same construct and branch", first.position().Line)
	}
	if st := r.scope.unit().confusion; st != nil {
		return st.position().Errorf("the constructs here are not understood, so the region of line %d cannot be changed safely", r.Line)
	}
	if kind := r.scope.unit().kind; kind == "module" || kind == "submodule" || kind == "file" || r.scope.contains != nil && r.scope.contains.index < first.index {
		return r.Errorf("this region must stand among the actions of a procedure")
	}
	for _, st := range statements {
		switch {
		case st.formula != nil || st.kind == specifying && st.scope.kind != "block":
			return st.position().Errorf("the region of line %d cannot hold a declaration", r.Line)
		case st.kind == including && r.Kind != rewrite.Select && r.Kind != rewrite.Varied:
			return st.position().Errorf("the included file was not found, so the region of line %d cannot be changed safely", r.Line)
		}
	}
	if r.Kind == rewrite.Select {
		return nil
	}
	for c := first.construct; c != nil; c = c.outer.construct {
		if c.kind == "where" || c.kind == "forall" {
			return r.Errorf("this region cannot stand in the %s of line %d", c.kind, c.first.position().Line)
		}
	}
	return p.checkPragmas(r)
}

// checkJumps refuses jumps into some statements and, if they must run to their end, out of them.
func (p *program) checkJumps(statements []*statement, runToEnd bool) error {
	first, last := statements[0], statements[len(statements)-1]
	inside := map[string]bool{}
	for _, st := range statements {
		inside[st.label] = st.label != ""
	}
	unit := first.scope.unit()
	all := p.statements
	if unit.first != nil && unit.last != nil {
		all = all[unit.first.index:unit.last.index]
	}
	for _, st := range all {
		within := first.index <= st.index && st.index <= last.index
		crosses := st.scope.unit() == unit && slices.ContainsFunc(st.jumps, func(label string) bool { return inside[label] != within })
		if !within && crosses {
			return st.position().Errorf("this statement jumps into the region of line %d", first.position().Line)
		}
		if within && runToEnd && (crosses || st.kind == returning || st.leaves != nil && st.leaves.first.index < first.index) {
			return st.position().Errorf("this statement leaves the region of line %d, which must run to its end", first.position().Line)
		}
	}
	return nil
}

// indent returns the blanks before the first statement of a region.
func (r *region) indent() string {
	k := slices.IndexFunc(r.statements, func(st *statement) bool { return st.line.kind == code && st.file == r.file })
	return r.file.indent(r.statements[max(k, 0)].Start)
}

// Apply implements [rewrite.Program].
func (p *program) Apply(s rewrite.Setting) ([]rewrite.File, error) {
	if err := s.Check(p.marks); err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	edits := p.newEdits()
	cloned := map[*clone]bool{}
	for _, r := range p.regions { // the outer first, so that copies of a loop have its edits
		e, chosen := edits[r.file], r.Chosen(s)
		switch {
		case r.Kind == rewrite.Select:
			r.KeepChosen(e, s)
		case chosen == nil:
		case r.Kind == rewrite.Unroll:
			r.unlabel(e, nil)
			for _, loop := range r.loops {
				loop.Unroll(e, s)
			}
		case r.Kind.Fuses():
			p.reshape(r, r.ChosenForm(r.nest.forms, s), e)
		case r.Kind == rewrite.Varied:
			e.Wrap(r.Span, r.file.lines(r.indent(), r.Assignments(s)...), "")
		default:
			p.shadow(r, chosen, e)
			if r.clone != nil && !cloned[r.clone] {
				cloned[r.clone] = true
				p.addClone(r.clone, edits[r.clone.file])
			}
		}
	}
	return p.render(edits), nil
}
