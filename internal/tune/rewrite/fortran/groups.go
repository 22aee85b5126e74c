package fortran

import (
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
		sym := p.lookup(s, strings.ToLower(name))
		return p.hasValue(sym, kind) || strings.EqualFold(name, usual) && sym == nil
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
	families := p.families(r, hazards)
	if err := p.chooseGroups(r, hazards, families); err != nil {
		return err
	}
	for k, group := range r.groups {
		for _, s := range group {
			r.groups[k] = joined(r.groups[k], families[s])
		}
		if r.Kind != rewrite.Subprogram && (r.Groups == nil || len(r.groups[k]) > len(group)) {
			r.Knobs[k].About = p.spellings(r, r.groups[k])
		}
	}
	return nil
}

func (p *program) chooseGroups(r *region, hazards map[*symbol]rewrite.Reason, families map[*symbol][]*symbol) error {
	switch {
	case r.Kind == rewrite.Subprogram:
		return p.findArguments(r, hazards)
	case r.Groups != nil:
		return p.findNamed(r, hazards)
	case r.Kind == rewrite.Variables:
		free, err := r.free(r.facts.used, hazards, r.Position)
		for _, s := range free {
			if families[s] == nil || families[s][0] == s {
				r.groups = append(r.groups, []*symbol{s})
				r.AddKnob(strings.ToLower(strings.ReplaceAll(p.localName(r, s), "%", ".")), "")
			}
		}
		return err
	}
	for _, parts := range r.BlockGroups {
		w := p.newWalker()
		for _, part := range parts {
			w.walk(r.within(part.Span))
		}
		free, err := r.free(w.used, hazards, parts[0].Position)
		if err != nil {
			return err
		}
		r.groups = append(r.groups, free)
	}
	return nil
}

func (p *program) spellings(r *region, symbols []*symbol) string {
	var names []string
	for _, s := range symbols {
		names = append(names, p.localName(r, s))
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
			s := p.variableOf(r, name)
			switch {
			case s == nil || s.typeDeclaration() == nil:
				return r.Errorf("the declaration of %s was not found", name)
			case s.typeDeclaration().base == "real" && p.typeOf(s).class == unknown:
				return r.Errorf("the kind of %s at %v is not known to be double; is the module that defines it missing?", name, s.position())
			case !p.isDouble(s):
				return r.Errorf("%s is not a variable in double precision", name)
			case !r.facts.seen[s] || hazards[s].Text == "" && !strings.EqualFold(p.localName(r, s), name) && s.scope.kind == "type":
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

// variableOf returns the variable or the component that a directive names, or nil.
func (p *program) variableOf(r *region, name string) *symbol {
	parts := strings.Split(strings.ToLower(name), "%")
	s := p.lookup(r.scope, parts[0])
	for _, part := range parts[1:] {
		if s != nil {
			s = p.typeOf(s).derived.component(part)
		}
	}
	return s
}

// localName returns how a region writes a variable, which a use statement may have renamed, or a component.
func (p *program) localName(r *region, s *symbol) string {
	if path := r.facts.paths[s]; path != nil {
		names := []string{p.localName(r, path[0])}
		for _, part := range append(slices.Clip(path[1:]), s) {
			names = append(names, part.spelling)
		}
		return strings.Join(names, "%")
	}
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
