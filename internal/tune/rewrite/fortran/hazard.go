package fortran

import (
	"cmp"
	"slices"

	"github.com/idem/idem/internal/tune/rewrite"
)

// hazards tells, for the variables of a region, why a copy could not stand in for them.
func (p *program) hazards(r *region) map[*symbol]rewrite.Reason {
	hazards := map[*symbol]rewrite.Reason{}
	reached, blind := p.reach(r.statements, r.facts)
	included := p.newWalker()
	for _, st := range r.statements {
		if st.file != r.file {
			included.st, included.scope = st, st.scope
			included.keepAll(st.tokens, "an included file uses it")
		}
	}
	var pointer *symbol
	for s := range r.facts.seen {
		if s.has["pointer"] && (pointer == nil || s.name < pointer.name) {
			pointer = s
		}
	}
	for _, s := range r.facts.used {
		whole := s // or the object that it is a component of
		if path := r.facts.paths[s]; path != nil {
			whole = path[0]
		}
		why := cmp.Or(r.facts.kept[s], included.kept[s], r.facts.pinned[s])
		problem := cmp.Or(r.uncopyable(s), r.uncopyable(whole))
		sharer := p.sharedBy(r.statements[0], whole)
		switch {
		case why.Text != "":
		case problem != "":
			why = rewrite.Reason{Position: r.Position, Text: problem}
		case reached[s.first()] != nil:
			why = rewrite.Reason{Position: reached[s.first()].position(), Text: "a procedure that is called here uses it too"}
		case whole.first().has["overlaid"] && len(r.facts.called) > 0:
			why = rewrite.Reason{Position: r.Position, Text: "a procedure that is called here may have another name for it"}
		case blind != nil && (whole.isGlobal() || whole.has["target"]):
			why = rewrite.Reason{Position: blind.position(), Text: "an unknown procedure is called here, which may use it too"}
		case pointer != nil && whole.has["target"]:
			why = rewrite.Reason{Position: r.Position, Text: pointer.spelling + " may be another name for it"}
		case sharer != nil && r.facts.written[s]:
			why = rewrite.Reason{Position: sharer.position(), Text: "the threads of this directive share it; put the region around the directive"}
		}
		hazards[s] = why
	}
	for _, t := range r.facts.ties {
		if !t.castable && (r.clone == nil || !r.clone.lowered[t.dummy]) {
			hazards[t.actual] = t.Reason
		}
	}
	return hazards
}

func (s *symbol) isGlobal() bool {
	return s.scope.kind == "module" || s.scope.kind == "submodule" || s.common != nil
}

// uncopyable tells what in a variable's declaration forbids a copy of it, if anything.
func (r *region) uncopyable(s *symbol) string {
	for _, attribute := range []string{"pointer", "optional", "volatile", "asynchronous", "codimension", "equivalence", "threadprivate"} {
		if s.has[attribute] {
			return "it has the attribute " + attribute
		}
	}
	switch {
	case s.obstacle != "":
		return s.obstacle
	case s.has["assumed size"] || s.has["two shapes"]:
		return "its shape is not known"
	case s.scope.kind == "block" && !r.scope.within(s.scope):
		return "it is declared inside the region"
	case len(s.declared) != 1:
		return ""
	}
	declared := s.declared[0].statement.branch.uncertain()
	for b := r.statements[0].branch; b != declared; b = b.outer.branch {
		if b == nil {
			if declared == s.scope.firstBranch().uncertain() {
				break
			}
			return "the preprocessor may leave its declaration out"
		}
	}
	return ""
}

// reach returns the variables, by their first twins, that the procedures called in some statements use other
// than as arguments, with the call that leads there. It also returns a call that leads out of sight.
func (p *program) reach(statements []*statement, facts *walker) (reached map[*symbol]*statement, blind *statement) {
	reached, blind = map[*symbol]*statement{}, facts.callsUnknown
	visited := map[*scope]bool{}
	var visit func(s *scope, call *statement)
	visit = func(s *scope, call *statement) {
		if visited[s] {
			return
		}
		visited[s] = true
		if s.last == nil || !s.hasBody() {
			blind = call
			return
		}
		w := p.newWalker().walk(p.statements[s.first.index : s.last.index+1])
		for sym := range w.seen {
			if !sym.scope.within(s) || sym.common != nil {
				reached[sym.first()] = call
			}
		}
		for sym := range w.pinned {
			if sym.scope.kind == "type" {
				reached[sym.first()] = call
			}
		}
		if w.callsUnknown != nil {
			blind = call
		}
		for callee := range w.called {
			visit(callee, call)
		}
	}
	for _, st := range statements {
		for callee, call := range facts.called {
			if call == st {
				visit(callee, call)
			}
		}
	}
	return reached, blind
}

const testedWithDouble = "it is tested for equality with a value that stays in double precision"

// families returns the variables of a region that tests for equality make change together. It adds the hazards that they cause.
func (p *program) families(r *region, hazards map[*symbol]rewrite.Reason) map[*symbol][]*symbol {
	links, outside := p.sentinels.InRegion(r.Mark)
	partners := map[*symbol][]rewrite.Link[*symbol]{}
	for _, link := range links {
		partners[link.A] = append(partners[link.A], link)
		partners[link.B] = append(partners[link.B], rewrite.Link[*symbol]{A: link.B, B: link.A, Position: link.Position})
	}
	local := map[*symbol]*symbol{} // by first twin
	for _, s := range r.facts.used {
		local[s.first()], hazards[s] = s, cmp.Or(hazards[s], outside[s.first()])
	}
	if r.clone != nil {
		for _, s := range r.clone.symbols {
			local[s.first()] = s
		}
	}
	families := map[*symbol][]*symbol{}
	for _, first := range r.facts.used {
		if families[first] != nil {
			continue
		}
		family, hazard := []*symbol{first}, rewrite.Reason{}
		for k := 0; k < len(family); k++ {
			for _, link := range partners[family[k].first()] {
				other := local[link.B]
				if other == nil || hazards[other].Text != "" {
					hazard = rewrite.Reason{Position: link.Position, Text: testedWithDouble}
				} else if !slices.Contains(family, other) {
					family = append(family, other)
				}
			}
		}
		family = slices.DeleteFunc(family, func(s *symbol) bool { return !r.facts.seen[s] })
		for _, s := range family {
			families[s], hazards[s] = family, cmp.Or(hazards[s], hazard)
			if s != first && hazards[first].Text != "" {
				hazards[s] = cmp.Or(hazards[s], rewrite.Reason{Position: hazards[first].Position, Text: testedWithDouble})
			}
		}
	}
	return families
}
